import { Problem } from '../../../platform/sql/serve-job.mjs';
import { isMissing } from './evidence.mjs';
import { columnKinds, countFilled, isLabels, isTyped, locate } from './locate.mjs';
import { isUnit } from './numbers.mjs';
import { checkWidth, isFilled, listSome, quote } from './sheet.mjs';

/** @typedef {import('./sheet.mjs').Row} Row */
/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {import('./locate.mjs').Kind} Kind */

/**
 * @typedef {object} Header
 * @property {RawCell[]} cells as the file has them
 * @property {string[]} names empty where it gives none
 * @property {(string | undefined)[]} units
 * @property {number} lastRow the data starts below it
 * @property {string[]} guesses
 */

const sampleRows = 100;
const maxNameLength = 100;

/**
 * Finds the column names below any title, and says what it passed over.
 * @param {import('./sheet.mjs').RawSheet} sheet
 * @param {number | undefined} given the header's row, or 0 for none
 * @returns {Header}
 */
export function findHeader(sheet, given) {
  const none = { cells: [], names: [], units: [], lastRow: 0, guesses: [] };
  if (given === 0) return none;
  const sample = Iterator.from(sheet.rows())
    .filter(({ number }) => number >= (given ?? 0))
    .take(sampleRows)
    .toArray();
  if (given && sample[0]?.number !== given) throw new Problem(`Row ${given} is empty.`);
  for (const { cells } of sample) checkWidth(cells.findLastIndex(isFilled) + 1);
  const kinds = columnKinds(sample);
  const { index, isData: hasNoNames } = given ? { index: 0, isData: false } : locate(sample, kinds);
  const row = sample[index];
  if (!row) return none;

  const above = sample.slice(0, index).map(describeRow);
  const guesses = above.length > 0 ? [`Left out above the table: ${listSome(above)}.`] : [];
  if (hasNoNames) {
    guesses.push(`Row ${row.number} looks like data, so the columns were given numbered names.`);
    return { ...none, lastRow: row.number - 1, guesses };
  }
  const [before, after] = [sample[index - 1], sample[index + 1]];
  const groups = before?.number === row.number - 1 && countFilled(before) > 1 ? before.cells : [];
  const names = nameColumns(row.cells, groups);
  if (!after || !isUnitsRow(after, kinds)) {
    return { cells: row.cells, names, units: [], lastRow: row.number, guesses };
  }
  guesses.push(`Row ${after.number} was read as the columns' units.`);
  const units = after.cells.map(
    (cell) => unbracket(cell).slice(0, 20).replace(/^-$/, '') || undefined,
  );
  return { cells: row.cells, names, units, lastRow: after.number, guesses };
}

/**
 * @param {Row} row
 * @returns {string}
 */
export function describeRow({ number, cells }) {
  return `row ${number} (${quote(cells.find(isFilled) ?? '')})`;
}

/**
 * @param {Row} row
 * @param {Kind[]} kinds
 * @returns {boolean}
 */
function isUnitsRow(row, kinds) {
  const cells = row.cells.filter((cell) => isFilled(cell) && !isMissing(cell));
  if (cells.length === 0) return row.cells.every((cell) => cell === '' || cell === '-');
  const units = cells.filter(
    (cell) => isUnit(unbracket(cell)) || /^([([].*[)\]]|\p{L})$/u.test(String(cell)),
  );
  const isOverNumbers = row.cells.every(
    (cell, index) => !isFilled(cell) || isMissing(cell) || isTyped(kinds[index]),
  );
  return (
    isLabels(row, kinds) && (units.length === cells.length || (isOverNumbers && units.length > 0))
  );
}

/**
 * A row of group names, such as Q1 and Q2, tells repeated names apart.
 * @param {RawCell[]} cells
 * @param {RawCell[]} groups
 * @returns {string[]}
 */
function nameColumns(cells, groups) {
  return cells.map((cell, index) => {
    const isRepeated = isFilled(cell) && cells.indexOf(cell) !== cells.lastIndexOf(cell);
    const group = isRepeated ? groups.slice(0, index + 1).findLast(isFilled) : undefined;
    const name = `${group ?? ''} ${isFilled(cell) ? cell : (groups[index] ?? '')}`;
    return name
      .replaceAll(/[\s\p{Cc}\ufeff]+/gu, ' ')
      .trim()
      .slice(0, maxNameLength)
      .toWellFormed();
  });
}

/** @param {RawCell} cell */
function unbracket(cell) {
  return String(cell).replace(/^[([](.*)[)\]]$/, '$1');
}
