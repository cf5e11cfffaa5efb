import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import ExcelJS from 'exceljs';
import { figureOf, holdsFigures } from './figures.mjs';
import { colors, isRightToLeft, printable } from './model.mjs';
import { widthOf } from './table.mjs';

/** @import { Cell, Options, Sheet, Written } from './model.mjs' */

const longestName = 31;
const measuredRows = 500;
const widestColumn = 60;

/**
 * @param {Sheet[]} sheets
 * @param {Options} options
 * @returns {Promise<Written>}
 */
export async function writeXlsx(sheets, { title }) {
  const stream = new PassThrough();
  const bytes = buffer(stream);
  const book = new ExcelJS.stream.xlsx.WorkbookWriter({
    stream,
    useStyles: true,
    useSharedStrings: true,
  });
  Object.assign(book, {
    creator: 'Docket',
    lastModifiedBy: 'Docket',
    title: title && printable(title),
  });
  // Excel keeps this name for itself.
  const taken = new Set(['history']);
  for (const sheet of sheets) addSheet(book, sheet, freeName(sheet.name ?? '', taken));
  await book.commit();
  return { bytes: await bytes };
}

/**
 * @param {ExcelJS.stream.xlsx.WorkbookWriter} book
 * @param {Sheet} sheet
 * @param {string} name
 */
function addSheet(book, { columns, rows, isText }, name) {
  const rightToLeft = isRightToLeft(columns.join(' '));
  const page = book.addWorksheet(name, { views: [{ state: 'frozen', ySplit: 1, rightToLeft }] });
  page.columns = columns.map((header, column) => {
    const widths = rows.slice(0, measuredRows).map((row) => widthOf(String(row[column] ?? '')));
    return { width: Math.min(widestColumn, Math.max(widthOf(header) + 2, 6, ...widths) + 2) };
  });
  page.autoFilter = {
    from: { row: 1, column: 1 },
    to: { row: rows.length + 1, column: columns.length },
  };

  const header = page.addRow(columns.map(stored));
  header.eachCell((cell) => {
    cell.numFmt = '@';
    cell.font = { name: 'Calibri', size: 11, bold: true };
    cell.fill = { type: 'pattern', pattern: 'solid', fgColor: { argb: `ff${colors.shade}` } };
  });
  header.commit();
  const isFigures = columns.map(
    (_, column) => isText && holdsFigures(rows.map((row) => row[column] ?? null)),
  );
  for (const cells of rows) {
    const row = page.addRow([]);
    for (const [column, value] of cells.entries()) {
      const cell = row.getCell(column + 1);
      const figure = isFigures[column] ? figureOf(String(value)) : undefined;
      fill(cell, figure?.value ?? (value === '' ? null : value));
      if (figure?.format) cell.numFmt = figure.format;
    }
    row.commit();
  }
  page.commit();
}

/**
 * @param {ExcelJS.Cell} cell
 * @param {Cell} value
 */
function fill(cell, value) {
  if (typeof value !== 'string') {
    cell.value = value;
    // Excel would show a long whole number as 1.23E+11.
    if (Number.isSafeInteger(value) && Math.abs(Number(value)) >= 1e11) cell.numFmt = '0';
    return;
  }
  const date = dateOf(value);
  cell.value = date ?? stored(value);
  if (date) cell.numFmt = 'yyyy-mm-dd hh:mm:ss'.slice(0, value.length);
  // A string is never run, but without the text format it would be once someone edits the cell.
  else if (/^[-=+@]/.test(value)) cell.numFmt = '@';
  if (value.includes('\n') || value.length > widestColumn)
    cell.alignment = { wrapText: true, vertical: 'top' };
}

/**
 * @param {string} text
 * @returns {Date | undefined} if it is a real ISO 8601 day or local time that Excel can count to
 */
function dateOf(text) {
  if (!/^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/.test(text) || text < '1900-03') return undefined;
  const iso = text.replace(' ', 'T');
  const date = new Date(iso.length > 10 ? `${iso}Z` : iso);
  return date.toJSON()?.startsWith(iso) ? date : undefined;
}

/**
 * Excel reads `_x0041_` as the letter A, unless its underscore is escaped in the same way.
 *
 * @param {string} text
 */
function stored(text) {
  return printable(text).replaceAll(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
}

/**
 * @param {string} given
 * @param {Set<string>} taken in lower case. The answer joins them.
 */
function freeName(given, taken) {
  const tidy = printable(given).replaceAll(/[\s*?:\\/[\]]+/g, ' ');
  for (let number = 1; ; number += 1) {
    const suffix = number > 1 ? ` ${number}` : '';
    const start = tidy.slice(0, longestName - suffix.length).toWellFormed();
    const name = (start.replaceAll(/^[' ]+|[' ]+$/g, '') || 'Sheet') + suffix;
    if (taken.has(name.toLowerCase())) continue;
    taken.add(name.toLowerCase());
    return name;
  }
}
