import { parseInSteps } from './archive.mjs';
import { dateOfSerial } from './dates.mjs';
import { checkWidth, isFilled } from './sheet.mjs';

/** @typedef {import('./sheet.mjs').Row} Row */
/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {{ kind: 'number' | 'date' | 'time', digits?: number }} Format */
/** @typedef {{ strings: string[], formats: Format[], startsIn1904: boolean }} Book */

const daysFrom1900To1904 = 1462;
const uncalculated =
  'Some formulas have no saved result, and are empty here. Open the file in a spreadsheet and save it again.';

/**
 * @param {string} text
 * @returns {string}
 */
export function cleanCell(text) {
  return text
    .replaceAll(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll('\0', '')
    .replaceAll(/\r\n?/g, '\n')
    .normalize()
    .trim();
}

/**
 * A formula gives the result that was saved with it. A cell merged downwards fills each of its rows.
 * @param {Buffer} xml
 * @param {Book} book
 * @param {Set<string>} guesses added to
 * @returns {Generator<Row, void>}
 */
export function* worksheetRows(xml, book, guesses) {
  const merges = downwardMerges(xml);
  /** @type {Map<number, { value: RawCell, until: number }>} */
  const spreading = new Map();
  /** @type {Row[]} */
  const ready = [];
  /** @type {Row} */
  let row = { number: 0, cells: [] };
  let cell = { column: -1, type: '', style: 0, text: '', isFormula: false };

  function closeCell() {
    const value = valueOf(cell, book);
    if (cell.isFormula && cell.text === '' && cell.type !== 'str') guesses.add(uncalculated);
    if (value === '') return;
    put(cell.column, value);
    const until = merges.size > 0 && merges.get(`${cell.column}:${row.number}`);
    if (until) spreading.set(cell.column, { value, until });
  }

  /** @param {number} column @param {RawCell} value */
  function put(column, value) {
    checkWidth(column + 1);
    while (row.cells.length < column) row.cells.push('');
    row.cells[column] = value;
  }

  function closeRow() {
    if (!row.cells.some(isFilled)) return;
    for (const [column, { value, until }] of spreading) {
      if (row.number > until) spreading.delete(column);
      else if (!isFilled(row.cells[column] ?? '')) {
        put(column, value);
        guesses.add('A cell that is merged over several rows was repeated in each of them.');
      }
    }
    ready.push(row);
  }

  const steps = parseInSteps(xml, {
    open(tag, { r, t = 'n', s }) {
      if (tag === 'row') {
        row = { number: Number(r) || row.number + 1, cells: [] };
        cell.column = -1;
      } else if (tag === 'c') {
        const column = r ? columnOf(r) : cell.column + 1;
        cell = { column, type: t, style: Number(s ?? 0), text: '', isFormula: false };
      } else if (tag === 'f') {
        cell.isFormula = true;
      }
    },
    close(tag, text) {
      if (tag === 'v' || tag === 't') cell.text += text;
      else if (tag === 'c') closeCell();
      else if (tag === 'row') closeRow();
    },
  });
  for (const _ of steps) yield* ready.splice(0);
}

/**
 * @param {{ type: string, style: number, text: string }} cell
 * @param {Book} book
 * @returns {RawCell}
 */
function valueOf({ type, style, text }, { strings, formats, startsIn1904 }) {
  if (text === '') return '';
  if (type === 's') return strings[Number(text)] ?? '';
  if (type === 'b') return String(text === '1');
  const stored = Number(text);
  if (type !== 'n' || !Number.isFinite(stored)) return cleanCell(text);
  // A spreadsheet shows and compares 15 digits, and stores 17.
  const value = Number.isInteger(stored) ? stored : Number(stored.toPrecision(15));
  const format = formats[style];
  if (format?.kind === 'date') {
    return dateOfSerial(stored + (startsIn1904 ? daysFrom1900To1904 : 0)) ?? value;
  }
  if (format?.kind === 'time' && value >= 0) return clockOf(stored);
  const isPadded = format?.digits && Number.isInteger(value) && value >= 0;
  return isPadded ? String(value).padStart(format.digits ?? 0, '0') : value;
}

/**
 * @param {number} days
 * @returns {string}
 */
function clockOf(days) {
  const seconds = Math.round(days * 86_400);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
    .map((part) => String(part).padStart(2, '0'))
    .join(':');
}

/**
 * @param {string} address such as AB12
 * @returns {number} from 0
 */
function columnOf(address) {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at += 1) {
    column = column * 26 + (address.charCodeAt(at) & 31);
  }
  return Math.max(0, column - 1);
}

/**
 * The file lists them after its rows, so they are looked up first.
 * @param {Buffer} xml
 * @returns {Map<string, number>} each one's last row, by `column:row` of its first cell
 */
function downwardMerges(xml) {
  const tail = xml.toString('latin1', Math.max(0, xml.lastIndexOf('sheetData')));
  const ranges = tail.matchAll(/mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)/g);
  return new Map(
    ranges
      .filter(([, , first, last]) => first !== last)
      .map(([, letters = '', first, last]) => [`${columnOf(letters)}:${first}`, Number(last)]),
  );
}
