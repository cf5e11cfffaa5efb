import { Problem } from '../../../platform/sql/serve-job.mjs';

/** @typedef {string | number} RawCell Trimmed text, empty for no value, or a workbook's number. */
/** @typedef {{ number: number, cells: RawCell[] }} Row `number` counts from 1, blank rows included. */

/**
 * @typedef {object} RawSheet
 * @property {string} [name]
 * @property {() => Iterable<Row>} rows those that hold something, from the top on each call
 * @property {string[]} guesses complete once the rows have been read
 * @property {boolean} [isContinental] a sign of decimal commas and day-first dates
 */

/**
 * What the user may say in place of a guess.
 * @typedef {object} ReadAs
 * @property {'day_first' | 'month_first'} [dates]
 * @property {'point' | 'comma'} [decimal]
 * @property {string} [encoding]
 * @property {string} [separator]
 * @property {number} [header_row] 0 for none
 * @property {string[]} [text_columns]
 * @property {boolean} [keep_all_rows]
 */

const maxColumns = 1000;
export const maxRows = 5_000_000;
export const maxSheets = 50;

/** @param {number} width */
export function checkWidth(width) {
  if (width > maxColumns) throw new Problem(`It has over ${maxColumns} columns.`);
}

/**
 * @param {RawCell} cell
 * @returns {boolean}
 */
export function isFilled(cell) {
  return cell !== '';
}

/**
 * A value or a name from the file, short enough for a sentence.
 * @param {RawCell} cell
 * @returns {string}
 */
export function quote(cell) {
  const line = String(cell).slice(0, 200).replaceAll(/\s+/g, ' ');
  return `“${line.length > 40 ? `${line.slice(0, 39).toWellFormed()}…` : line}”`;
}

/**
 * "a, b, c and 4 more".
 * @param {string[]} items
 * @param {number} [total]
 * @returns {string}
 */
export function listSome(items, total = items.length) {
  const shown = items.slice(0, 3);
  return shown.join(', ') + (total > shown.length ? ` and ${total - shown.length} more` : '');
}
