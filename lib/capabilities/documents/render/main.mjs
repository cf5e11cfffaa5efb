// The process that makes one document. Each writer is loaded only for its own format.
import { readFrames, wholeBody } from '../../../platform/child/frames.mjs';
import { send, startWatchdog } from '../../../platform/child/inside.mjs';
import { parseMarkdown } from './markdown.mjs';
import {
  guessLanguage,
  isRightToLeft,
  plainText,
  printable,
  Refusal,
  smallestScale,
} from './model.mjs';
import { checked, sheetOfDelimited, sheetsOfBlocks } from './sheets.mjs';
import { blocksOfSheets } from './table.mjs';

/** @import { Document, Picture, Request, Sheet, Source, Written } from './model.mjs' */

await startWatchdog();
const frames = readFrames(process.stdin);
const nextBody = async () => wholeBody((await frames.next()).value);

try {
  const { bytes, pages, warnings = [] } = await write(JSON.parse(String(await nextBody())));
  await send({ header: { type: 'document', pages, warnings }, body: bytes });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  await send({ header: { type: 'refusal', message: error.message } });
}

/**
 * @param {Request} request
 * @returns {Promise<Written>}
 */
async function write(request) {
  const { format, source, paper } = request;
  if (format === 'csv') return (await import('./csv.mjs')).writeCsv(sheetsOf(source));
  if (format === 'xlsx') return (await import('./xlsx.mjs')).writeXlsx(sheetsOf(source), request);

  const document =
    'markdown' in source
      ? parseMarkdown(source.markdown)
      : { blocks: blocksOfSheets(sheetsOf(source)), images: [], warnings: [] };
  const title = entitle(document, request.title && printable(request.title));
  if (document.blocks.length === 0) throw new Refusal('The document would be empty.');
  if (
    format !== 'html' &&
    document.blocks.some((block) => block.type === 'table' && block.scale < smallestScale)
  ) {
    document.warnings.push(
      'A table is too wide for the page, so its text may overlap. Use fewer columns, or xlsx.',
    );
  }
  const pictures = await picturesOf(document);
  const options = {
    title,
    paper,
    language: request.language ?? guessLanguage(JSON.stringify(document.blocks)),
  };

  /** @type {Written} */
  let written;
  if (format === 'html') {
    written = (await import('./html.mjs')).writeHtml(document, pictures, options);
  } else if (format === 'pdf') {
    written = (await import('./pdf.mjs')).writePdf(document, pictures, options);
  } else {
    written = await (await import('./docx.mjs')).writeDocx(document, pictures, options);
    if (pictures.length > 0)
      written.warnings = (await import('./pdf.mjs')).missingGlyphsIn(pictures);
  }
  return { ...written, warnings: [...document.warnings, ...(written.warnings ?? [])] };
}

/**
 * @param {Source} source
 * @returns {Sheet[]}
 */
function sheetsOf(source) {
  if ('markdown' in source) return checked(sheetsOfBlocks(parseMarkdown(source.markdown).blocks));
  return checked(
    'sheets' in source ? source.sheets : [sheetOfDelimited(source.delimited, source.name)],
  );
}

/**
 * Puts the title at the top, unless the document opens with one of its own.
 *
 * @param {Document} document
 * @param {string | undefined} title
 * @returns {string | undefined} the title for the file's properties
 */
function entitle({ blocks }, title) {
  const [first] = blocks;
  if (first?.type === 'heading' && first.level === 1) return title ?? plainText(first.content);
  if (title) {
    blocks.unshift({
      type: 'heading',
      level: 1,
      rtl: isRightToLeft(title),
      content: [{ type: 'text', text: title }],
    });
  }
  return title;
}

/**
 * @param {Document} document
 * @returns {Promise<Picture[]>}
 */
async function picturesOf({ images }) {
  if (images.length === 0) return [];
  await send({ header: { type: 'images', sources: images } });
  const { readPicture } = await import('./pictures.mjs');
  const pictures = [];
  for (const name of images) pictures.push(await readPicture(await nextBody(), name));
  return pictures;
}
