import { readDate } from './dates.mjs';
import { isMissing, readBoolean } from './evidence.mjs';
import { isIdentifier, readNumber } from './numbers.mjs';
import { isFilled } from './sheet.mjs';

/** @typedef {import('./sheet.mjs').Row} Row */
/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {'empty' | 'text' | 'year' | 'number' | 'date' | 'boolean'} Kind */

const searchedRows = 40;

/**
 * Where the table starts, and whether it does so with data in place of names.
 * @param {Row[]} sample
 * @param {Kind[]} kinds
 * @returns {{ index: number, isData: boolean }}
 */
export function locate(sample, kinds) {
  const counts = sample.map(countFilled).toSorted((one, other) => other - one);
  // The second widest, so that one broken row does not set the measure.
  const width = counts[1] === 1 && counts.length < 4 ? (counts[0] ?? 0) : (counts[1] ?? 0);
  const wide = sample
    .slice(0, searchedRows)
    .filter((row) => countFilled(row) >= Math.min(width, 2) && !isRemark(row, width));

  const best = fullestLabels(wide, kinds, width);
  if (best && countFilled(best) * 2 > width) return { index: sample.indexOf(best), isData: false };
  // With no types to go by, it is the first row that is about as wide as the table.
  const first =
    wide.find((row) => countFilled(row) >= 3 || row.cells.findLastIndex(isFilled) >= width - 1) ??
    wide[0];
  if (!first) return { index: 0, isData: false };
  return { index: sample.indexOf(first), isData: sample.length > 1 && isData(first, kinds) };
}

/**
 * Looks no further than the first two rows of data.
 * @param {Row[]} rows
 * @param {Kind[]} kinds
 * @param {number} width
 * @returns {Row | undefined}
 */
function fullestLabels(rows, kinds, width) {
  /** @type {Row | undefined} */
  let best;
  let dataRows = 0;
  for (const [index, row] of rows.entries()) {
    if (isLabels(row, kinds)) {
      const followsGap = row.number > (rows[index - 1]?.number ?? 0) + 1;
      const lead = best ? countLabels(row) - countLabels(best) : 1;
      // In a tie, what stands above a gap with no data of its own is a title.
      if (lead > 0 || (lead === 0 && followsGap && dataRows === 0)) best = row;
    } else if (countFilled(row) >= Math.min(width, 3) && (dataRows += 1) === 2) {
      break;
    }
  }
  return best;
}

/**
 * Whether it is like the rows below it. Months 1, 2 and 3 side by side are names all the same.
 * @param {Row} row
 * @param {Kind[]} kinds
 * @returns {boolean}
 */
function isData({ cells }, kinds) {
  const typed = typedCells(cells, kinds);
  const isCounting =
    typed.length > 2 &&
    typed.every(({ cell }, index) => Number(cell) === Number(typed[0]?.cell) + index);
  return (
    !isCounting &&
    typed.some(({ own, below }) => own === below) &&
    typed.every(({ own }) => own !== 'text')
  );
}

/**
 * The cells that stand in columns of numbers, dates or truth values.
 * @param {RawCell[]} cells
 * @param {Kind[]} kinds
 */
function typedCells(cells, kinds) {
  return cells
    .map((cell, index) => ({ cell, own: kindOf(cell), below: kinds[index] }))
    .filter(({ own, below }) => own !== 'empty' && isTyped(below));
}

/**
 * Such as "Exported:, 2024-01-31" or "# comment".
 * @param {Row} row
 * @param {number} width
 * @returns {boolean}
 */
function isRemark(row, width) {
  const first = String(row.cells.find(isFilled));
  const count = countFilled(row);
  return (count <= 2 && first.endsWith(':')) || (count < width && /^#\s*\S/.test(first));
}

/**
 * Whether it has words, or years or months, where the rows below have other values.
 * @param {Row} row
 * @param {Kind[]} kinds
 * @returns {boolean}
 */
export function isLabels({ cells }, kinds) {
  const typed = typedCells(cells, kinds);
  const isPeriods = typed.length > 1 && kinds.length > 2;
  return (
    typed.length > 0 &&
    typed.every(
      ({ own, below }) =>
        own === 'text' || (isPeriods && below === 'number' && (own === 'year' || own === 'date')),
    )
  );
}

/**
 * What each column mostly holds, going by the lower rows.
 * @param {Row[]} sample
 * @returns {Kind[]}
 */
export function columnKinds(sample) {
  const widest = Math.max(0, ...sample.map(countFilled));
  const full = sample.filter((row) => countFilled(row) * 2 > widest);
  const rows = full.length > 2 ? full : sample;
  const body = rows.slice(Math.max(1, Math.floor(rows.length / 3)));
  return Array.from(
    { length: Math.max(0, ...body.map(({ cells }) => cells.length)) },
    (_, index) => {
      const kinds = body
        .map(({ cells }) => kindOf(cells[index] ?? ''))
        .filter((own) => own !== 'empty');
      const merged = kinds.includes('number')
        ? kinds.map((own) => (own === 'year' ? 'number' : own))
        : kinds;
      const groups = [...Map.groupBy(merged, (own) => own)];
      return groups.toSorted(([, one], [, other]) => other.length - one.length)[0]?.[0] ?? 'empty';
    },
  );
}

/**
 * @param {RawCell} cell
 * @returns {Kind}
 */
function kindOf(cell) {
  if (!isFilled(cell) || isMissing(cell)) return 'empty';
  if (/^(19|20)\d\d$/.test(String(cell))) return 'year';
  if (readNumber(cell) || isIdentifier(String(cell))) return 'number';
  if (readDate(cell)) return 'date';
  return readBoolean(cell) === undefined ? 'text' : 'boolean';
}

/** @param {Kind | undefined} kind */
export function isTyped(kind) {
  return kind !== undefined && kind !== 'text' && kind !== 'empty';
}

/** @param {Row} row */
export function countFilled({ cells }) {
  return cells.filter(isFilled).length;
}

/** @param {Row} row */
function countLabels({ cells }) {
  return cells.filter((cell, index) => isFilled(cell) && cell !== cells[index - 1]).length;
}
