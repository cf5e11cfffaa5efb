import { decode } from '../knowledge/readers/decode.mjs';
import { declaredEncoding, htmlToText } from '../knowledge/readers/html.mjs';
import { readFile } from '../knowledge/readers/read-file.mjs';
import { tidy } from '../knowledge/readers/reading.mjs';

/**
 * @typedef {object} Download
 * @property {Uint8Array} bytes
 * @property {string} filename its extension gives the format
 * @property {string} url
 * @property {string | undefined} charset as the response's header declares it
 */

/** Looking for the article in more than this takes too long, so the whole text is given. */
const longestArticleSearch = 1_500_000;

/**
 * @param {Download} download
 * @returns {ReturnType<typeof readFile>}
 */
export async function readPage({ bytes: view, filename, url, charset }) {
  const bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  if (/\.(pdf|docx)$/.test(filename)) return readFile(bytes, filename, () => undefined);

  const declared = charset ?? declaredEncoding(bytes);
  // This one is all ASCII, and would pass for UTF-8.
  const decoded = /^(cs)?iso-?2022-?jp$/i.test(declared ?? '')
    ? { text: new TextDecoder('iso-2022-jp').decode(bytes), warnings: [] }
    : decode(bytes, declared);
  if (/\0[^\0]/.test(decoded.text.slice(0, 1024))) {
    return { failure: { code: 'unsupported', message: 'It is not text.' } };
  }
  const isHtml = filename.endsWith('.html');
  const { title, text } = isHtml ? await toMarkdown(decoded.text, url) : { title: '', ...decoded };
  const sections = [{ page: null, text: tidy(text) }];
  if (!sections[0]?.text) return { failure: { code: 'empty', message: 'It has no text.' } };
  const warnings = decoded.warnings.map(
    () => 'Its encoding is unclear: some letters may be wrong.',
  );
  return { reading: { title: tidy(title), sections, pages: null, warnings } };
}

/**
 * The page's main content with its links, or else all that a reader sees of it.
 * @param {string} html
 * @param {string} url
 * @returns {Promise<{ title: string, text: string }>}
 */
async function toMarkdown(html, url) {
  const title = htmlToText(/<title[^>]{0,200}>([^<]{0,1000})/i.exec(html)?.[1] ?? '');
  const article = html.length <= longestArticleSearch ? await findArticle(html, url) : undefined;
  if (article?.content.trim()) return { title: article.title || title, text: article.content };
  const text = htmlToText(html);
  return { title, text: text.trim() === title.trim() ? '' : text };
}

/**
 * @param {string} html
 * @param {string} url
 * @returns {Promise<{ title: string, content: string } | undefined>}
 */
async function findArticle(html, url) {
  const [{ Defuddle }, { parseHTML }] = await Promise.all([
    import('defuddle/node'),
    import('linkedom'),
  ]);
  // Unlike a browser, linkedom does not supply the tags that a page may leave out.
  const body = /<body[\s>]/i.test(html) ? html : `<body>${html.replaceAll(/<\/?html\b/gi, '<div')}`;
  const { document } = parseHTML(/<html[\s>]/i.test(body) ? body : `<html>${body}`);
  // With `useAsync`, it would ask other sites about some pages.
  const options = { markdown: true, useAsync: false, removeImages: true };
  return Defuddle(document, url, options).catch(() => undefined);
}
