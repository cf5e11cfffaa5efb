import { Problem } from '../../../platform/sql/serve-job.mjs';
import { readDate } from './dates.mjs';
import { Evidence, isMissing } from './evidence.mjs';
import { describeRow } from './header.mjs';
import { readNumber } from './numbers.mjs';
import { checkWidth, isFilled, listSome, maxRows } from './sheet.mjs';

/** @typedef {import('./sheet.mjs').Row} Row */

const totalWords =
  'totals?|totale|totaal|totaux|sum|summe|gesamt(?:summe|ergebnis)?|insgesamt|zwischensumme|suma|razem|итого|всего|合计|总计|合計|小計|합계';
const mentionsTotal = new RegExp(`(?<!\\p{L})(?:sub)?(?:${totalWords})(?!\\p{L})`, 'iu');
const summaryLabel = new RegExp(
  `^(?:(?:grand|overall|sub)[ -]?)?(?:${totalWords}|total général|average|mean|count)\\s?:?$`,
  'iu',
);
const noteStart = /^(?:[*#©†]|\(\d+ rows?|(?:sources?|notes?|quelle|generated|exported)\b)/i;
const mayBeTotal = 'Kept, though it may be a total';
const maxFooterRows = 30;

/** The first pass over a sheet: what each column holds, and which rows are not data. */
export class Survey {
  /** @type {Evidence[]} */
  columns = [];
  /** @type {Set<number>} */
  skipped = new Set();
  #count = 0;
  #lastRow = 0;
  /** @type {Row[]} Rows that are a footer if no data follows them. */
  #held = [];
  /** @type {Map<string, { examples: string[], count: number }>} */
  #remarks = new Map();
  #header;

  /**
   * @param {Iterable<Row>} rows
   * @param {import('./header.mjs').Header} header
   * @param {boolean} keepsAll
   */
  constructor(rows, header, keepsAll) {
    this.#header = header;
    this.#widen(header.names.findLastIndex(isFilled) + 1);
    for (const row of rows) {
      if (row.number <= header.lastRow) continue;
      if (keepsAll) this.#accept(row);
      else this.#consider(row);
    }
    this.#settleFooter();
  }

  /** @returns {string[]} */
  get guesses() {
    return [...this.#remarks].map(
      ([lead, { examples, count }]) => `${lead}: ${listSome(examples, count)}.`,
    );
  }

  /** @param {Row} row */
  #consider(row) {
    const { cells } = row;
    const names = this.#header.cells;
    if (names.length > 1 && names.every((name, index) => name === (cells[index] ?? ''))) {
      this.#skip(row, 'Left out as a repeated header');
      return;
    }
    // "Total", or "North, Total".
    const [label = '', second = ''] = cells.filter(isFilled);
    const labels = isTotalLabel(second) ? 2 : Number(isTotalLabel(label));
    if (labels > 0 && this.#addsUp(row) && this.#hasOnlyFigures(row, labels)) {
      this.#skip(row, 'Left out as a total of other rows');
      for (const column of this.columns) column.markSubtotal();
      return;
    }
    if (this.#mayBeFooter(row, label)) {
      this.#held.push(row);
      if (this.#held.length > maxFooterRows) this.#release();
      return;
    }
    this.#release();
    this.#accept(row);
    if (labels > 0 && summaryLabel.test(String(labels === 2 ? second : label))) {
      this.#remark(row, mayBeTotal);
    }
  }

  /**
   * @param {Row} row
   * @param {import('./sheet.mjs').RawCell} label its first value
   * @returns {boolean}
   */
  #mayBeFooter(row, label) {
    if (this.columns.length < 2) return false;
    if (row.cells.findLastIndex(isFilled) === 0 && !readNumber(label)) return true;
    if (row.cells[0] === '' && this.#count > 2 && this.#isBareTotal(row)) return true;
    return summaryLabel.test(String(label)) && this.#hasOnlyFigures(row, 1);
  }

  #release() {
    if (this.#held.length === 0) return;
    for (const row of this.#held.splice(0)) {
      this.#accept(row);
      const label = String(row.cells.find(isFilled));
      if (isTotalLabel(label)) this.#remark(row, mayBeTotal);
    }
  }

  #settleFooter() {
    let isFooter = false;
    for (const row of this.#held) {
      const label = String(row.cells.find(isFilled));
      const isAlone = row.cells.findLastIndex(isFilled) === 0;
      const [first] = this.columns;
      const isOutOfPlace = first?.words === 0 && !readDate(label);
      const isNote = row.number > this.#lastRow + 1 || noteStart.test(label) || isOutOfPlace;
      isFooter ||= this.#count > 0 && (!isAlone || isNote);
      if (isFooter) this.#skip(row, 'Left out below the table');
      else this.#accept(row);
    }
  }

  /** @param {Row} row */
  #addsUp({ cells }) {
    return cells.some((cell, index) => this.columns[index]?.addsUpTo(cell));
  }

  /**
   * Past its labels. The company Total has a country and a sector, and a sum has neither.
   * @param {Row} row
   * @param {number} labels
   */
  #hasOnlyFigures({ cells }, labels) {
    const rest = cells.filter(isFilled).slice(labels);
    return rest.every((cell) => isMissing(cell) || readNumber(cell) || isTotalLabel(cell));
  }

  /** @param {Row} row */
  #isBareTotal({ cells }) {
    return cells.every((cell, index) => !isFilled(cell) || this.columns[index]?.addsUpTo(cell));
  }

  /** @param {Row} row */
  #accept(row) {
    const { cells, number } = row;
    const width = cells.findLastIndex(isFilled) + 1;
    const named = this.#header.cells.length;
    if (named > 0 && width > named) {
      this.#remark(row, 'Longer than the header, so values may be in the wrong column');
    }
    this.#widen(width);
    for (let index = 0; index < width; index += 1) {
      this.columns[index]?.add(cells[index] ?? '', number);
    }
    this.#lastRow = number;
    this.#count += 1;
    if (this.#count > maxRows) {
      throw new Problem(
        `It has over ${maxRows.toLocaleString('en-US')} rows. Split it into parts.`,
      );
    }
  }

  /** @param {number} width */
  #widen(width) {
    checkWidth(width);
    while (this.columns.length < width) this.columns.push(new Evidence());
  }

  /**
   * @param {Row} row
   * @param {string} why
   */
  #skip(row, why) {
    this.skipped.add(row.number);
    this.#remark(row, why);
  }

  /**
   * @param {Row} row
   * @param {string} lead
   */
  #remark(row, lead) {
    const remark = this.#remarks.get(lead) ?? { examples: [], count: 0 };
    if (remark.count < 3) remark.examples.push(describeRow(row));
    remark.count += 1;
    this.#remarks.set(lead, remark);
  }
}

/**
 * @param {import('./sheet.mjs').RawCell} cell
 * @returns {boolean}
 */
function isTotalLabel(cell) {
  return typeof cell === 'string' && cell.length < 60 && mentionsTotal.test(cell);
}
