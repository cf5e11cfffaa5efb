import { isRightToLeft, plainText, printable } from './model.mjs';

/** @import { Alignment, Block, Cell, Inline, Sheet, Table } from './model.mjs' */

// In characters. A longer word than the longest is broken across lines.
const lineCharacters = 84;
const longestWord = 27;
const padding = 2.5;

const figure = /^[-+−(]?[$€£¥]? ?\d[\d., ]*(%| ?[$€£¥])?\)?$/;

/**
 * @param {string} text
 * @returns {number} about how many Latin letters would fill the same width
 */
export function widthOf(text) {
  return text.length + (text.match(/[\u2e80-\ud7af\uff00-\uff60]/g)?.length ?? 0);
}

/**
 * Squares the rows off to the header. A column of figures is set flush right, unless told otherwise.
 *
 * @param {Inline[][][]} ragged
 * @param {Alignment[]} given
 * @returns {Table}
 */
export function tableOf(ragged, given) {
  const header = ragged[0] ?? [];
  const rows = ragged.map((row) => header.map((_, column) => row[column] ?? []));
  const columns = header.map((_, column) => rows.map((row) => plainText(row[column] ?? [])));
  const align = columns.map((texts, column) => {
    const filled = texts.slice(1).filter(Boolean);
    return (
      given[column] ??
      (filled.length > 0 && filled.every((text) => figure.test(text)) ? 'right' : null)
    );
  });
  const rtl = isRightToLeft(header.map(plainText).join(' '));
  return { type: 'table', rows, align, rtl, ...fit(columns) };
}

/**
 * Gives each column room for its longest word, and shares out the rest by how much text each has.
 *
 * @param {string[][]} columns
 * @returns {Pick<Table, 'shares' | 'scale'>}
 */
function fit(columns) {
  const needs = columns.map((texts) => {
    const words = texts.flatMap((text) => text.split(/\s/));
    const least = widest(words, longestWord);
    return { least, more: widest(texts, lineCharacters) - least };
  });
  const least = needs.reduce((total, need) => total + need.least, 0);
  const more = needs.reduce((total, need) => total + need.more, 0);
  const given = Math.min(1, Math.max(0, lineCharacters - least) / Math.max(more, 1));
  const shares = needs.map((need) => need.least + need.more * given);
  return { shares, scale: Math.min(1, lineCharacters / least) };
}

/**
 * @param {string[]} texts
 * @param {number} most
 */
function widest(texts, most) {
  return (
    padding +
    Math.min(
      most,
      texts.reduce((width, text) => Math.max(width, widthOf(text)), 1),
    )
  );
}

/**
 * @param {Sheet[]} sheets
 * @returns {Block[]}
 */
export function blocksOfSheets(sheets) {
  return sheets.flatMap(({ name, columns, rows }) => {
    const table = tableOf(
      [columns, ...rows].map((row) => row.map(inlinesOf)),
      [],
    );
    if (!name) return [table];
    return [
      {
        type: /** @type {const} */ ('heading'),
        level: 2,
        content: inlinesOf(name),
        rtl: isRightToLeft(name),
      },
      table,
    ];
  });
}

/**
 * @param {Cell} cell
 * @returns {Inline[]}
 */
function inlinesOf(cell) {
  const lines = printable(String(cell ?? '')).split(/\r\n?|\n/);
  return lines.flatMap((text, index) => {
    /** @type {Inline[]} */
    const line = [{ type: 'break' }, { type: 'text', text }];
    return index === 0 ? line.slice(1) : line;
  });
}
