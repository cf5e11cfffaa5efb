/**
 * A request, and the document that every writer starts from. It is plain JSON, since Typst reads it too.
 *
 * @typedef {string | number | boolean | null} Cell
 * @typedef {{ name?: string, columns: string[], rows: Cell[][], isText?: true }} Sheet
 *   `isText` if it was read from text, where nothing tells a number from a string
 * @typedef {{ markdown: string } | { delimited: string, name: string } | { sheets: Sheet[] }} Source
 * @typedef {{ title?: string, language?: string, paper: 'a4' | 'letter' }} Options
 * @typedef {Options & { format: 'pdf' | 'docx' | 'html' | 'xlsx' | 'csv', source: Source }} Request
 *
 * @typedef {{ bold?: true, italic?: true, struck?: true, code?: true, raised?: true, href?: string }} Marks
 * @typedef {{ type: 'text', text: string } & Marks} Run
 * @typedef {{ type: 'image', image: number, alt: string }} Image `image` counts from 0, in `Document.images`
 * @typedef {Run | Image | { type: 'break' }} Inline
 * @typedef {'left' | 'center' | 'right' | null} Alignment
 * @typedef {{ type: 'table', rtl: boolean, align: Alignment[], shares: number[], scale: number, rows: Inline[][][] }} Table
 *   its first row is the header, `shares` divide its width, and its text fits at `scale` times the usual size
 * @typedef {{ type: 'list', rtl: boolean, start: number | null, items: { checked: boolean | null, blocks: Block[] }[] }} List
 * @typedef {{ type: 'heading', rtl: boolean, level: number, content: Inline[] }
 *   | { type: 'paragraph', rtl: boolean, content: Inline[] }
 *   | { type: 'figure', image: number, alt: string }
 *   | { type: 'code', language: string, text: string }
 *   | { type: 'quote', rtl: boolean, blocks: Block[] }
 *   | { type: 'rule' }
 *   | List
 *   | Table} Block
 * @typedef {{ blocks: Block[], images: string[], warnings: string[] }} Document
 *
 * @typedef {{ type: 'png' | 'jpg' | 'svg', bytes: Buffer, width: number, height: number }} Picture
 * @typedef {{ bytes: Uint8Array, pages?: number, warnings?: string[] }} Written
 */

/** Input that no document can be made from. The message says what to change. */
export class Refusal extends Error {}

/** A table's text is never made smaller than this, even if it then does not fit. */
export const smallestScale = 0.5;

export const colors = {
  ink: '1c1917',
  muted: '57534e',
  accent: '0f6b5c',
  rule: 'd6d3d1',
  shade: 'f5f5f4',
};

/**
 * @param {string} text
 * @returns {string} without what XML cannot hold
 */
export function printable(text) {
  return text.toWellFormed().replaceAll(/[\0-\x08\v\f\x0e-\x1f\x7f\ufffe\uffff]/g, '');
}

/**
 * @param {Inline[]} content
 * @returns {string}
 */
export function plainText(content) {
  return content
    .map((inline) =>
      inline.type === 'text' ? inline.text : inline.type === 'image' ? inline.alt : '\n',
    )
    .join('');
}

/**
 * By its first letter, as the Unicode bidirectional algorithm decides.
 *
 * @param {string} text
 * @returns {boolean}
 */
export function isRightToLeft(text) {
  const [letter = ''] = /\p{L}/u.exec(text) ?? [];
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(letter);
}

/**
 * Han characters are drawn differently in each language, so a guess is better than none.
 *
 * @param {string} text
 * @returns {string | undefined}
 */
export function guessLanguage(text) {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return 'ja';
  if (/\p{sc=Hangul}/u.test(text)) return 'ko';
  return /\p{sc=Han}/u.test(text) ? 'zh' : undefined;
}
