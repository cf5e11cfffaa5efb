/**
 * A cell's value under each of two conventions: with a decimal point and with a decimal comma, or
 * month first and day first. One that cannot apply is undefined.
 * @template Value
 * @typedef {{ either: [Value | undefined, Value | undefined], unit?: string }} Reading
 */

const plain = /^-?(?:0|[1-9]\d{0,14})(?:\.(\d+))?$/;
const currencies = new Set(Intl.supportedValuesOf('currency'));
const currencySign = /^(?:[A-Z]{0,2}\p{Sc}|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|円|元|руб\.?)$/u;
// No bare m, M, k or B, which as often mean millions and thousands.
const measures =
  /^(?:%|[mk]?g|lbs?|oz|[mck]m|mi|ft|ml|m[²³]|ms|sec|min|hrs?|hours?|days?|years?|pcs|units?|°[CF]?|[kM]Wh?|[kKMGT]B|km\/h|mph)$/;
const spacedMeasures = /^[mlLhstVW]$/;
const parts =
  /^(?<before>[^\d.,+-]{0,4}?)\s?(?<sign>[+-]?)\s?(?<inside>[^\d.,+-]{0,4}?)\s?(?<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)(?<power>[eE][+-]?\d{1,3})?(?<minus>-?)(?<gap>\s?)(?<after>[^\d\s]{0,6})$/;
const withPoint =
  /^(?:\d*|[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+|[1-9]\d{0,2}(?:[ '’]\d{3})+)(?:\.\d+)?$/;
const withComma = /^(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?:[ '’]\d{3})+)(?:,\d+)?$/;

/**
 * @param {string} text
 * @returns {boolean}
 */
export function isUnit(text) {
  return currencies.has(text) || currencySign.test(text) || measures.test(text);
}

/**
 * Digits that name something: as a number they would lose their zeros, plus sign or last places.
 * @param {string} text
 * @returns {boolean}
 */
export function isIdentifier(text) {
  return /^(?:0\d+|\d{16,}|\+\d[\d ]{8,})$/.test(text);
}

/**
 * @param {import('./sheet.mjs').RawCell} cell
 * @returns {Reading<number> | undefined}
 */
export function readNumber(cell) {
  if (typeof cell === 'number') return { either: [cell, cell] };
  if (cell.length > 48) return undefined;
  const quick = plain.exec(cell);
  if (quick && quick[1]?.length !== 3) {
    const value = Number(cell);
    return { either: [value, quick[1] ? undefined : value] };
  }
  return isIdentifier(cell) || !/[\d０-９]/.test(cell) ? undefined : readSpelledNumber(cell);
}

/**
 * @param {string} cell
 * @returns {Reading<number> | undefined}
 */
function readSpelledNumber(cell) {
  const text = cell
    .replaceAll(/[！-～￥]/g, (wide) => wide.normalize('NFKC'))
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/[−–]/g, '-')
    .replace(/^([^\d(]*)\((.+)\)(\D*)$/, '$1-$2$3');
  const found = parts.exec(text)?.groups;
  if (!found) return undefined;
  const { before = '', inside = '', after = '', digits = '', power = '' } = found;
  const unit = before + inside + after;
  const isKnown = isUnit(unit) || (unit === after && found.gap && spacedMeasures.test(unit));
  if (unit && !isKnown) return undefined;

  const sign = found.sign === '-' || found.minus ? '-' : '';
  // Moving the exponent, where dividing would make 0.07 of 7% into 0.07000000000000001.
  const exponent = Number(power.slice(1)) - (unit === '%' ? 2 : 0);
  /** @param {string} bare */
  const valueOf = (bare) => {
    const value = Number(`${sign}${bare}e${exponent}`);
    return Number.isFinite(value) ? value : undefined;
  };
  // Nobody groups thousands before an exponent.
  const mayBe = power ? [!digits.includes(','), !digits.includes('.')] : [true, true];
  const point = mayBe[0] && withPoint.test(digits) ? digits.replaceAll(/[^\d.]/g, '') : undefined;
  const comma = mayBe[1] && withComma.test(digits) ? digits.replaceAll(/[^\d,]/g, '') : undefined;
  const first = point === undefined ? undefined : valueOf(point);
  const second = comma === undefined ? undefined : valueOf(comma.replace(',', '.'));
  if (first === undefined && second === undefined) return undefined;
  return { either: [first, second], unit: unit || undefined };
}
