import path from 'node:path';
import { NodeCompiler } from '@myriaddreamin/typst-ts-node-compiler';
import { fontsFor, missingGlyphs } from './fonts.mjs';
import { colors, Refusal, smallestScale } from './model.mjs';

/** @import { Document, Options, Picture, Written } from './model.mjs' */

/** Typst reads nothing outside this folder, which holds only our own code. */
const workspace = import.meta.dirname;

/**
 * @param {Document} document
 * @param {Picture[]} pictures
 * @param {Options} options
 * @returns {Written}
 */
export function writePdf({ blocks }, pictures, { title, language = 'en', paper }) {
  const compiler = NodeCompiler.create({ workspace });
  const placed = pictures.map(({ type, bytes, width, height }, index) => {
    const name = `picture-${index}.${type}`;
    compiler.mapShadow(path.join(workspace, name), bytes);
    return { path: name, width, height };
  });
  const [code, ...subtags] = language.split('-');
  const document = JSON.stringify({
    blocks,
    colors,
    smallestScale,
    title: title ?? null,
    language: code,
    region: subtags.find((subtag) => /^[a-z]{2}$/i.test(subtag)) ?? null,
    paper: paper === 'letter' ? 'us-letter' : paper,
    fonts: fontsFor(language),
    pictures: placed,
  });
  const compiled = compiler.compile({
    mainFilePath: path.join(workspace, 'template.typ'),
    inputs: { document },
  });
  const { result } = compiled;
  if (!result) {
    const [first] = compiled.takeError()?.shortDiagnostics ?? [];
    throw new Refusal(
      `The PDF could not be laid out: ${first?.message ?? 'Typst gave no reason'}.`,
    );
  }
  const bytes = compiler.pdf(result);
  const warnings = missingGlyphs(compiler, JSON.stringify(blocks) + textIn(pictures));
  return { bytes, pages: result.numOfPages, warnings };
}

/**
 * The same warnings, for a format that has only its SVG images drawn with the server's fonts.
 *
 * @param {Picture[]} pictures
 * @returns {string[]}
 */
export function missingGlyphsIn(pictures) {
  const text = textIn(pictures);
  return /[^\0-\x7f]/.test(text) ? missingGlyphs(NodeCompiler.create({ workspace }), text) : [];
}

/** @param {Picture[]} pictures */
function textIn(pictures) {
  const source = pictures.flatMap(({ type, bytes }) => (type === 'svg' ? [bytes.toString()] : []));
  return source
    .join('')
    .replaceAll(/&#(x[\da-f]{1,5}|\d{1,6});/gi, (_, code) =>
      String.fromCodePoint(Number(`0${code}`)),
    );
}
