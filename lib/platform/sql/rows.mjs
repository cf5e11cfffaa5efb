/** @typedef {string | number | boolean | null} Cell */
/** @typedef {{ columns: string[], rows: Cell[][], truncated: boolean }} Rows */
/** @typedef {{ rows: number, characters: number }} Caps */

const maxCellLength = 2000;

/** Takes a result's rows one at a time, until a cap is reached. */
export class RowCollector {
  /** @type {Cell[][]} */
  rows = [];
  truncated = false;
  #characters = 0;
  #caps;

  /** @param {Caps} caps */
  constructor(caps) {
    this.#caps = caps;
  }

  /**
   * @param {unknown[]} values
   * @returns {boolean} whether there was room
   */
  add(values) {
    const row = values.map(toCell);
    this.#characters += JSON.stringify(row).length;
    this.truncated =
      this.rows.length >= this.#caps.rows || this.#characters > this.#caps.characters;
    if (!this.truncated) this.rows.push(row);
    return !this.truncated;
  }

  /**
   * @param {string[]} columns
   * @returns {Rows}
   */
  result(columns) {
    return { columns: columns.map(shorten), rows: this.rows, truncated: this.truncated };
  }
}

/**
 * @param {unknown} value
 * @returns {Cell}
 */
function toCell(value) {
  if (typeof value === 'string') return shorten(value);
  if (typeof value === 'boolean') return value;
  if (typeof value === 'bigint') {
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return String(value);
    // Past 15 digits there is only the noise of binary arithmetic, as in 0.30000000000000004.
    return Number.isInteger(value) ? value : Number(value.toPrecision(15));
  }
  return value instanceof Uint8Array ? `[${value.length} bytes]` : null;
}

/**
 * @param {string} text
 * @returns {string}
 */
function shorten(text) {
  return text.length > maxCellLength ? `${text.slice(0, maxCellLength).toWellFormed()}…` : text;
}
