import { formatOf, supported } from './format.mjs';
import { checkTextLength, Refusal, tidy } from './reading.mjs';

const tableWarning =
  'This table is searched a few rows at a time, so the assistant cannot count or add up its rows here. For that, attach the file to a chat.';

/** @typedef {import('./reading.mjs').Reading} Reading */

/**
 * @param {Buffer} bytes
 * @param {string} filename
 * @param {(share: number) => void} onProgress
 * @returns {Promise<{ reading: Reading } | { failure: import('./reading.mjs').Failure }>}
 */
export async function readFile(bytes, filename, onProgress) {
  try {
    if (bytes.length === 0) throw new Refusal('empty', 'The file is empty.');
    const reading = await readAs(formatOf(bytes, filename), bytes, onProgress);
    checkTextLength(reading.sections.reduce((sum, { text }) => sum + text.length, 0));
    const sections = reading.sections
      .map(({ page, text }) => ({ page, text: tidy(text) }))
      .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
    if (sections.length === 0) throw new Refusal('empty', 'The file has no text in it.');
    const warnings = [...reading.warnings, ...(/\.[ct]sv$/i.test(filename) ? [tableWarning] : [])];
    return { reading: { ...reading, sections, warnings } };
  } catch (error) {
    if (error instanceof Refusal) return { failure: { code: error.code, message: error.message } };
    // A reader that is missing from the installation is no fault of the file's.
    if (error instanceof Error && 'code' in error && /MODULE_NOT_FOUND/.test(String(error.code))) {
      throw error;
    }
    const message = 'The file is damaged or incomplete. Save it again, and upload the new copy.';
    return { failure: { code: 'corrupt', message } };
  }
}

/**
 * Each reader is loaded only when it is needed: a note should not wait for the PDF library.
 * @param {import('./format.mjs').Format} format
 * @param {Buffer} bytes
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Reading>}
 */
async function readAs(format, bytes, onProgress) {
  if (format === 'pdf') return (await import('./pdf.mjs')).readPdf(bytes, onProgress);
  if (format === 'docx') return (await import('./docx.mjs')).readDocx(bytes);
  const html = format === 'html' ? await import('./html.mjs') : undefined;
  const { decode } = await import('./decode.mjs');
  const { text, warnings } = decode(bytes, html?.declaredEncoding(bytes));
  if (isBinary(text)) throw new Refusal('unsupported', `This is not a text file. ${supported}`);
  return {
    sections: [{ page: null, text: html?.htmlToText(text) ?? text }],
    pages: null,
    warnings,
  };
}

/**
 * A stray control code, or NULs that pad the end, do not make a file binary.
 * @param {string} text
 * @returns {boolean}
 */
function isBinary(text) {
  const sample = text.slice(0, 8192).replace(/\0+$/, '');
  const controls = sample.match(/[\0-\x08\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  return controls > Math.max(4, sample.length * 0.03);
}
