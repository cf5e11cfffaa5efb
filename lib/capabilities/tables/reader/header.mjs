import { Problem } from '../../../platform/sql/serve-job.mjs';
import { readDate } from './dates.mjs';
import { isMissing, readBoolean } from './evidence.mjs';
import { isIdentifier, isUnit, readNumber } from './numbers.mjs';
import { isFilled, listSome, quote } from './sheet.mjs';

/** @typedef {import('./sheet.mjs').Row} Row */
/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {'empty' | 'text' | 'year' | 'number' | 'date' | 'boolean'} Kind */

/**
 * @typedef {object} Header
 * @property {RawCell[]} cells as the file has them
 * @property {string[]} names empty where it gives none
 * @property {(string | undefined)[]} units
 * @property {number} lastRow the data starts below it
 * @property {string[]} guesses
 */

const sampleRows = 100;
const searchedRows = 40;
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
  const kinds = columnKinds(sample);
  const { index, isData } = given ? { index: 0, isData: false } : locate(sample, kinds);
  const row = sample[index];
  if (!row) return none;

  const above = sample.slice(0, index).map(describeRow);
  const guesses = above.length > 0 ? [`Left out above the table: ${listSome(above)}.`] : [];
  if (isData) {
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
 * @param {Row[]} sample
 * @param {Kind[]} kinds
 * @returns {{ index: number, isData: boolean }}
 */
function locate(sample, kinds) {
  const counts = sample.map(countFilled).toSorted((one, other) => other - one);
  // The second widest, so that one broken row does not set the measure.
  const width = counts[1] === 1 && counts.length < 4 ? (counts[0] ?? 0) : (counts[1] ?? 0);
  const wide = sample
    .slice(0, searchedRows)
    .filter((row) => countFilled(row) >= Math.min(width, 2) && !isRemark(row, width));

  /** @type {Row | undefined} */
  let best;
  let dataRows = 0;
  for (const [index, row] of wide.entries()) {
    const isFull = countFilled(row) * 2 > width;
    if (isLabels(row, kinds)) {
      const followsGap = row.number > (wide[index - 1]?.number ?? 0) + 1;
      const lead = best ? countLabels(row) - countLabels(best) : 1;
      if (lead > 0 || (lead === 0 && followsGap && dataRows < 2)) best = row;
      dataRows = 0;
    } else if (isFull && (dataRows += 1) >= 2 && countFilled(row) >= Math.min(width, 3)) {
      break;
    }
  }
  const first = wide.find((row) => countFilled(row) >= Math.min(width, 3)) ?? wide[0];
  if (!first) return { index: 0, isData: false };
  // Labels that are far narrower than the rows below them are details of the export.
  if (best && (countFilled(best) * 2 > width || best.cells.length >= width)) {
    if (best.number >= first.number || countFilled(best) >= width - 1 || !isLabels(first, kinds)) {
      return { index: sample.indexOf(best), isData: false };
    }
  }
  const isData = kinds.some(isTyped) && !isLabels(first, kinds) && sample.length > 1;
  return { index: sample.indexOf(first), isData };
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
function isLabels({ cells }, kinds) {
  const typed = cells
    .map((cell, index) => ({ own: kindOf(cell), below: kinds[index] }))
    .filter(({ own, below }) => own !== 'empty' && isTyped(below));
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
 * @param {Row} row
 * @param {Kind[]} kinds
 * @returns {boolean}
 */
function isUnitsRow(row, kinds) {
  const cells = row.cells.filter((cell) => isFilled(cell) && !isMissing(cell));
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

/**
 * What each column mostly holds, going by the lower rows.
 * @param {Row[]} sample
 * @returns {Kind[]}
 */
function columnKinds(sample) {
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
function isTyped(kind) {
  return kind !== undefined && kind !== 'text' && kind !== 'empty';
}

/** @param {Row} row */
function countFilled({ cells }) {
  return cells.filter(isFilled).length;
}

/** @param {Row} row */
function countLabels({ cells }) {
  return cells.filter((cell, index) => isFilled(cell) && cell !== cells[index - 1]).length;
}

/** @param {RawCell} cell */
function unbracket(cell) {
  return String(cell).replace(/^[([](.*)[)\]]$/, '$1');
}
