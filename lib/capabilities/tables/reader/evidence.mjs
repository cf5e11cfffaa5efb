import { readDate } from './dates.mjs';
import { isIdentifier, readNumber } from './numbers.mjs';

/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {{ row: number, cell: RawCell }} Example */

const missing = /^(?:n\/?a|n\.a\.|nan|nat|null|none|nil|\\N|[-–—?.]{1,3}|\p{Sc} ?-|#N\/A)$/iu;
const code = /^(?=.*\d)(?=.*\p{L})[\p{L}\d_-]+$/u;
const booleans = new Map([
  ...['true', 'wahr', 'vrai', 'verdadero'].map((word) => /** @type {const} */ ([word, 1])),
  ...['false', 'falsch', 'faux', 'falso'].map((word) => /** @type {const} */ ([word, 0])),
]);
const plainlyText = 1000;
const maxCategories = 200;

/**
 * A way of writing "no value". In a column of text it stays: NA is also Namibia.
 * @param {RawCell} cell
 * @returns {boolean}
 */
export function isMissing(cell) {
  return typeof cell === 'string' && cell.length <= 4 && missing.test(cell);
}

/**
 * @param {RawCell} cell
 * @returns {number | undefined}
 */
export function readBoolean(cell) {
  return typeof cell === 'string' && cell.length < 10
    ? booleans.get(cell.toLowerCase())
    : undefined;
}

/**
 * What the cells of one kind say of the convention that they were written in.
 * @template Value
 */
export class Tally {
  count = 0;
  /** Cells that only the first convention can read, and only the second. */
  only = { first: 0, second: 0 };
  /** @type {(Example & { either: (Value | undefined)[] }) | undefined} One that reads both ways. */
  ambiguous;
  /** @type {Set<string>} */
  units = new Set();

  /**
   * @param {import('./numbers.mjs').Reading<Value>} reading
   * @param {number} row
   * @param {RawCell} cell
   */
  add({ either, unit }, row, cell) {
    this.count += 1;
    if (unit) this.units.add(unit);
    if (either[1] === undefined) this.only.first += 1;
    else if (either[0] === undefined) this.only.second += 1;
    else if (either[0] !== either[1]) this.ambiguous ??= { row, cell, either };
  }
}

/** All that the first pass over the rows learns of one column. */
export class Evidence {
  filled = 0;
  booleans = 0;
  /** Cells that are no number, date, truth value, spreadsheet error or mark for "no value". */
  words = 0;
  /** It holds ids such as 007 or C536379. */
  hasCodes = false;
  hasTimes = false;
  /** @type {Tally<number>} */
  numbers = new Tally();
  /** @type {Tally<string>} */
  dates = new Tally();
  /** For each convention. */
  totals = [0, 1].map(() => ({ sum: 0, subtotalled: 0, isWhole: true }));
  /** @type {Set<RawCell>} Its different values, up to one more than a column of categories has. */
  #values = new Set();
  least = Infinity;
  most = -Infinity;

  /**
   * @param {RawCell} cell
   * @param {number} row
   */
  add(cell, row) {
    if (cell === '') return;
    this.filled += 1;
    if (this.#values.size <= maxCategories) this.#values.add(cell);
    if (this.words > plainlyText && this.words > this.filled * 0.9) {
      this.words += 1;
      return;
    }
    const number = readNumber(cell);
    if (number) {
      this.#addNumber(number);
      this.numbers.add(number, row, cell);
      return;
    }
    const date = readDate(cell);
    if (date) {
      this.dates.add(date, row, cell);
      this.hasTimes ||= /\s(?!00:00:00$)/.test(date.either[0] ?? date.either[1] ?? '');
    } else if (readBoolean(cell) !== undefined) {
      this.booleans += 1;
    } else if (!isMissing(cell) && !/^#[A-Z/0]+[!?]$/.test(String(cell))) {
      this.words += 1;
      this.hasCodes ||= isIdentifier(String(cell)) || code.test(String(cell).slice(0, 64));
    }
  }

  /** @param {import('./numbers.mjs').Reading<number>} reading */
  #addNumber({ either }) {
    this.totals.forEach((total, index) => {
      const value = either[index] ?? either[1 - index] ?? 0;
      total.sum += value;
      total.isWhole &&= Number.isSafeInteger(value);
      this.least = Math.min(this.least, value);
      this.most = Math.max(this.most, value);
    });
  }

  /**
   * Whether the cell is the sum of those above it, or of those since the last subtotal.
   * @param {RawCell} cell
   * @returns {boolean}
   */
  addsUpTo(cell) {
    const either = readNumber(cell)?.either ?? [];
    return this.totals.some(({ sum, subtotalled }, index) => {
      const value = either[index] ?? either[1 - index];
      if (!value) return false;
      // The rows may be shown rounded, and the total worked out from what they were before.
      const slack = Math.min(0.005 * this.numbers.count, Math.abs(value) / 1000);
      return [sum, sum - subtotalled].some((expected) => Math.abs(value - expected) <= slack);
    });
  }

  /**
   * Categories that differ only in case, width or a full stop, which GROUP BY would keep apart.
   * @returns {RawCell[] | undefined}
   */
  lookalikes() {
    if (this.#values.size > maxCategories) return undefined;
    const groups = Map.groupBy(this.#values, (cell) =>
      String(cell).normalize('NFKC').toLowerCase().replace(/\.$/, ''),
    );
    return groups.values().find((group) => group.length > 1);
  }

  markSubtotal() {
    for (const total of this.totals) total.subtotalled = total.sum;
  }
}
