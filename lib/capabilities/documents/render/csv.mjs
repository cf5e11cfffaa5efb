import Papa from 'papaparse';
import { Refusal } from './model.mjs';

/** What a spreadsheet would run. A plain signed number is harmless. */
const formula = /^(?![-+]?[$€£]?\d+(?:[.,]\d+)*%?$)(?:[\t\r]|\s*[-=+@＝＋－＠])/;

/**
 * @param {import('./model.mjs').Sheet[]} sheets
 * @returns {import('./model.mjs').Written}
 */
export function writeCsv([sheet, ...others]) {
  if (!sheet || others.length > 0) {
    throw new Refusal(
      `A CSV file holds one table, and there are ${others.length + 1}. Use xlsx, or make a file for each.`,
    );
  }
  const { columns, rows } = sheet;
  const data = [columns, ...rows.map((row) => columns.map((_, column) => row[column] ?? null))];
  // Where Excel splits on semicolons or tabs, an unquoted one would start a new cell.
  const quotes = (/** @type {unknown} */ cell) => typeof cell === 'string' && /[;\t]/.test(cell);
  const text = Papa.unparse(data, { escapeFormulae: formula, quotes });
  // Without a byte order mark, Excel does not read it as UTF-8.
  return { bytes: Buffer.from(`\ufeff${text}\r\n`) };
}
