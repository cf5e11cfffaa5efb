/** @import { NodeCompiler } from '@myriaddreamin/typst-ts-node-compiler' */

const general = ['Noto Sans', 'Liberation Sans', 'Arial', 'Helvetica'];
const scripts = ['Arabic', 'Hebrew', 'Devanagari', 'Thai'].map((name) => `Noto Sans ${name}`);
const last = ['Noto Color Emoji', 'DejaVu Sans'];

/** @type {[characters: RegExp, debianPackage: string][]} */
const packages = [
  [
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u30ff\uff00-\uffef]/u,
    'fonts-noto-cjk',
  ],
  [
    /[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]/u,
    'fonts-noto-color-emoji',
  ],
  [/./su, 'fonts-noto-core'],
];

const examples = 8;

/**
 * In order of preference. Typst goes on to any other installed font that has the glyph.
 *
 * @param {string} language
 * @returns {string[]}
 */
export function fontsFor(language) {
  const traditional = /-(TW|Hant)/i.test(language) ? 'TC' : /-HK/i.test(language) ? 'HK' : 'SC';
  const han = { ja: 'JP', ko: 'KR' }[language.slice(0, 2)] ?? traditional;
  return [...general, ...scripts, `Noto Sans CJK ${han}`, ...last];
}

/**
 * Typst draws a box for a character that no font has, and says nothing.
 *
 * @param {NodeCompiler} compiler
 * @param {string} text
 * @returns {string[]} a warning for each font package that is wanted
 */
export function missingGlyphs(compiler, text) {
  const characters = new Set(text.match(/[^\0-\x7f\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}]/gu));
  const groups = Map.groupBy(characters, (one) => packages.find(([set]) => set.test(one))?.[1]);
  return [...groups].flatMap(([name, group]) => {
    const missing = undrawable(compiler, group, examples + 1);
    if (missing.length === 0) return [];
    const shown = missing
      .slice(0, examples)
      .map(
        (one) => `${one} (U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')})`,
      );
    return [
      `No font on the server has ${shown.join(', ')}${missing.length > examples ? ' and others' : ''}, so the document shows boxes there. An admin can add one: on Debian or Ubuntu, usually the package ${name}.`,
    ];
  });
}

/**
 * @param {NodeCompiler} compiler
 * @param {string[]} characters
 * @param {number} most
 * @returns {string[]}
 */
function undrawable(compiler, characters, most) {
  if (most === 0 || canDraw(compiler, characters)) return [];
  if (characters.length === 1) return characters;
  const half = characters.length >> 1;
  const first = undrawable(compiler, characters.slice(0, half), most);
  return [...first, ...undrawable(compiler, characters.slice(half), most - first.length)];
}

/**
 * PDF/A forbids the box, so exporting to it fails just when one would be drawn.
 *
 * @param {NodeCompiler} compiler
 * @param {string[]} characters
 */
function canDraw(compiler, characters) {
  const mainFileContent =
    '#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.sample';
  try {
    compiler.pdf(
      { mainFileContent, inputs: { sample: characters.join(' ') } },
      { pdfStandard: 'a-2b' },
    );
    return true;
  } catch {
    return false;
  }
}
