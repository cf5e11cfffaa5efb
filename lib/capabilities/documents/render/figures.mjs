/** @typedef {{ value: number, format: string | undefined }} Figure */

const spelling = /^(-?)([$€£]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?(%?)$/;

/**
 * A figure such as `-$1,200.50` or `14%`, with the Excel format that shows it as it was written.
 *
 * @param {string} text
 * @returns {Figure | undefined} undefined where a number would lose something, as from `007`
 */
export function figureOf(text) {
  const [, sign, currency, whole, fraction = '', percent] = spelling.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const digits = whole.replaceAll(',', '');
  if (digits.length > 15) return undefined;
  const value = Number(`${sign}${digits}.${fraction}0e${percent ? -2 : 0}`);
  const isPlain = !currency && !percent && digits === whole && !fraction.endsWith('0');
  const places = fraction && `.${'0'.repeat(Math.min(fraction.length, 15))}`;
  const format = `${currency && `"${currency}"`}${digits === whole ? '0' : '#,##0'}${places}${percent}`;
  return { value, format: isPlain ? undefined : format };
}

/**
 * One cell such as `007` or `1,5` shows that the column holds codes, or another country's figures.
 *
 * @param {import('./model.mjs').Cell[]} cells
 * @returns {boolean}
 */
export function holdsFigures(cells) {
  return cells.every((cell) => !/^-?\d[\d.,]*%?$/.test(String(cell)) || figureOf(String(cell)));
}
