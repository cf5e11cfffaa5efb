import Papa from 'papaparse';
import { plainText, Refusal } from './model.mjs';

/** @import { Block, Sheet } from './model.mjs' */

const most = { cells: 1_000_000, columns: 1000, cellCharacters: 32_767 };

/**
 * @param {string} text CSV or TSV
 * @param {string} name
 * @returns {Sheet}
 */
export function sheetOfDelimited(text, name) {
  /** @type {Papa.ParseResult<string[]>} */
  const { data, errors } = Papa.parse(text, {
    skipEmptyLines: true,
    delimitersToGuess: [',', '\t', ';', '|'],
  });
  const fault = errors.find(({ type }) => type === 'Quotes');
  if (fault)
    throw new Refusal(
      `Row ${(fault.row ?? 0) + 1} of the file has a quote that is not closed properly.`,
    );
  const [columns, ...rows] = data;
  if (!columns) throw new Refusal('The file is empty.');
  return { name, columns, rows, isText: true };
}

/**
 * Each table, named for the heading above it.
 *
 * @param {Block[]} blocks
 * @returns {Sheet[]}
 */
export function sheetsOfBlocks(blocks) {
  /** @type {string | undefined} */
  let name;
  return blocks.flatMap((block) => {
    if (block.type === 'heading') name = plainText(block.content);
    if (block.type === 'quote') return sheetsOfBlocks(block.blocks);
    if (block.type === 'list') return block.items.flatMap((item) => sheetsOfBlocks(item.blocks));
    if (block.type !== 'table') return [];
    const [columns = [], ...rows] = block.rows.map((row) => row.map(plainText));
    return [{ name, columns, rows, isText: true }];
  });
}

/**
 * @param {Sheet[]} sheets
 * @returns {Sheet[]} the same, if they can be written whole
 */
export function checked(sheets) {
  if (sheets.length === 0) throw new Refusal('The Markdown has no table. Add one, or give sheets.');
  const cells = sheets.reduce(
    (total, { columns, rows }) => total + columns.length * (rows.length + 1),
    0,
  );
  if (cells > most.cells || sheets.some(({ columns }) => columns.length > most.columns)) {
    throw new Refusal('A document holds at most a million cells, in 1,000 columns.');
  }
  for (const [number, { columns, rows }] of sheets.entries()) {
    for (const [index, row] of rows.entries()) {
      const where = `Row ${index + 1} of table ${number + 1}`;
      if (row.length > columns.length) {
        throw new Refusal(
          `${where} has ${row.length} cells, but there are ${columns.length} columns.`,
        );
      }
      if (row.some((cell) => typeof cell === 'string' && cell.length > most.cellCharacters)) {
        throw new Refusal(
          `${where} has a cell of over ${most.cellCharacters} characters, which Excel cannot hold.`,
        );
      }
    }
  }
  return sheets;
}
