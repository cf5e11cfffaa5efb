import { remembering } from './remembering.mjs';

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
const parts = /^(\D{0,8}?)([.,]?\d(?:[\d.,'’\s]*\d)?)([eE][+-]?\d{1,3})?(\D{0,8})$/;
const around = /^([^+-]*?) ?([+-]?) ?([^+-]*?) ?0(-?)( ?)(\S*)$/;
const fullWidth = /[！-～￥]/g;
const withPoint =
  /^(?:\d*|[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+|[1-9]\d{0,2}(?:[\s'’]\d{3})+)(?:\.\d+)?$/;
const withComma = /^(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?:[\s'’]\d{3})+)(?:,\d+)?$/;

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
  return isIdentifier(cell) ? undefined : readSpelledNumber(cell);
}

/**
 * @param {string} cell
 * @returns {Reading<number> | undefined}
 */
function readSpelledNumber(cell) {
  const found = parts.exec(cell) ?? parts.exec(cell.replace(fullWidth, narrow));
  const signs = found && readSigns(`${found[1]}0${found[4]}`);
  if (!signs) return undefined;
  const digits = found[2] ?? '';
  const power = found[3];
  // Moving the exponent, where dividing would make 7% into 0.07000000000000001.
  const exponent = (power ? Number(power.slice(1)) : 0) - (signs.unit === '%' ? 2 : 0);
  /**
   * @param {RegExp} spelling
   * @param {string} mark
   */
  const valueOf = (spelling, mark) => {
    if (!spelling.test(digits)) return undefined;
    let bare = '';
    for (const character of digits) {
      if (character === mark) bare += '.';
      else if (character >= '0' && character <= '9') bare += character;
    }
    // Nobody groups thousands before an exponent.
    if (power && bare.length < digits.length) return undefined;
    const value = signs.sign * Number(exponent === 0 ? bare : `${bare}e${exponent}`);
    return Number.isFinite(value) ? value : undefined;
  };
  const [point, comma] = [valueOf(withPoint, '.'), valueOf(withComma, ',')];
  if (point === undefined && comma === undefined) return undefined;
  return { either: [point, comma], unit: signs.unit };
}

/** What stands around a number, which is given as 0: `-$0`, `(0)`, `0 €`. */
const readSigns = remembering((given) => {
  const text = given
    .replace(fullWidth, narrow)
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/[−–]/g, '-')
    .replace(/^([^0(]*)\((.+)\)([^0]*)$/, '$1-$2$3');
  const found = around.exec(text);
  if (!found) return undefined;
  const [, before = '', sign, inside = '', minus, gap, after = ''] = found;
  const unit = before + inside + after;
  const isMeasure = unit === after && gap && spacedMeasures.test(unit);
  if (unit && !isUnit(unit) && !isMeasure) return undefined;
  return { sign: sign === '-' || minus ? -1 : 1, unit: unit || undefined };
});

/** @param {string} wide */
function narrow(wide) {
  return wide.normalize('NFKC');
}
