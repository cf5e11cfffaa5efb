import iconv from 'iconv-lite';
import { Problem } from '../../../platform/sql/serve-job.mjs';
import { decode } from '../../knowledge/readers/decode.mjs';
import { readNumber } from './numbers.mjs';
import { isFilled } from './sheet.mjs';

/** A tie goes to the earlier one: commas are common inside the others' fields. */
const separators = ['\t', ';', '|', ','];
const noSeparator = '\0';
const sampleRows = 200;
const [lineFeed, carriageReturn, space, quote] = [10, 13, 32, 34];

/**
 * @param {Buffer} bytes
 * @param {import('./sheet.mjs').ReadAs} readAs
 * @returns {import('./sheet.mjs').RawSheet}
 */
export function readDelimited(bytes, readAs) {
  const decoded = decodeAs(bytes, readAs.encoding);
  const whole = decoded.text.replaceAll('\0', '').normalize();
  if ((whole.slice(0, 4096).match(/[\x01-\x08\x0e-\x19]/g)?.length ?? 0) > 20) {
    throw new Problem('It is not a text file. Save it as CSV or XLSX.');
  }
  // Excel's hint, a chat's code fence and DOS's end mark are no part of the table.
  const hint = /^"?sep=(.)"?(?=[\r\n])|^```\w*(?=[\r\n])/i.exec(whole);
  const end = /[\r\n]```\s*$|\x1a\s*$/.exec(whole.slice(-64))?.[0].length ?? 0;
  const text = whole.slice(hint?.[0].length ?? 0, whole.length - end);
  const separator = readAs.separator ?? hint?.[1] ?? guessSeparator(text);
  return {
    rows: () => splitRows(text, separator),
    guesses: decoded.warnings,
    isContinental: separator === ';',
  };
}

/**
 * @param {Buffer} bytes
 * @param {string | undefined} encoding
 * @returns {{ text: string, warnings: string[] }}
 */
function decodeAs(bytes, encoding) {
  if (!encoding) return decode(bytes);
  const unknown = `${encoding} is not a known encoding. Try utf-8 or windows-1252.`;
  if (!iconv.encodingExists(encoding)) throw new Problem(unknown);
  return { text: iconv.decode(bytes, encoding), warnings: [] };
}

/**
 * The one that gives the most rows the same number of fields.
 * @param {string} text
 * @returns {string}
 */
function guessSeparator(text) {
  const sample = text.slice(0, 256 * 1024);
  const [first, ...lines] = sample.trim().split(/[\r\n]+/, sampleRows);
  // One column of numbers such as 12,5 would split evenly too.
  if (!/[,;\t|]/.test(first ?? '') && lines.every((line) => readNumber(line))) return noSeparator;
  const scores = separators.map((separator) => {
    const widths = splitRows(sample, separator)
      .take(sampleRows)
      .map(({ cells }) => cells.length)
      .toArray();
    if (widths.length === 0) return 1;
    const split = widths.filter((width) => width > 1);
    if (split.length * 3 < widths.length) return 0;
    const alike = [...Map.groupBy(split, (width) => width).values()];
    return Math.max(0, ...alike.map((group) => group.length));
  });
  const best = Math.max(...scores);
  return (best > 0 && separators[scores.indexOf(best)]) || noSeparator;
}

/**
 * RFC 4180, and what people make of it: line ends of any mix, spaces around a quoted field, and a
 * stray quote, which stays text. Papa Parse reads on past such a quote and joins the rows below.
 * @param {string} text
 * @param {string} separator one character
 * @returns {Generator<import('./sheet.mjs').Row, void>}
 */
export function* splitRows(text, separator) {
  const mark = separator.charCodeAt(0);
  /** @param {number} at */
  const endsField = (at) => {
    const code = text.charCodeAt(at);
    return code === mark || code === lineFeed || code === carriageReturn || at >= text.length;
  };
  /** @param {number} from */
  const skipSpaces = (from) => {
    let at = from;
    while (text.charCodeAt(at) === space && mark !== space) at += 1;
    return at;
  };
  /** @param {number} opening @returns {number} the closing quote's place, or -1 */
  const closingQuote = (opening) => {
    let at = text.indexOf('"', opening + 1);
    while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
    return at >= 0 && endsField(skipSpaces(at + 1)) ? at : -1;
  };

  let at = 0;
  for (let number = 1; at < text.length; number += 1) {
    const cells = [];
    do {
      const start = skipSpaces(at);
      const closing = text.charCodeAt(start) === quote ? closingQuote(start) : -1;
      if (closing >= 0) {
        const inner = text.slice(start + 1, closing);
        const isPlain = !/["\r]/.test(inner);
        const value = isPlain ? inner : inner.replaceAll('""', '"').replaceAll(/\r\n?/g, '\n');
        cells.push(unwrap(value.trim()));
        at = skipSpaces(closing + 1);
      } else {
        while (!endsField(at)) at += 1;
        cells.push(unwrap(text.slice(start, at).trim()));
      }
      at += 1;
    } while (text.charCodeAt(at - 1) === mark);
    if (text[at - 1] === '\r' && text[at] === '\n') at += 1;
    if (cells.some(isFilled)) yield { number, cells };
  }
}

/**
 * Exports write ="007" to keep Excel from dropping the zeros.
 * @param {string} cell
 * @returns {string}
 */
function unwrap(cell) {
  return cell[0] === '=' ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
}
