import { BorderStyle, LevelFormat, ShadingType } from 'docx';
import { colors } from './model.mjs';

// Lengths are in twips, a twentieth of a point, and font sizes in half points.
export const papers = {
  a4: { width: 11_906, height: 16_838 },
  letter: { width: 12_240, height: 15_840 },
};
export const margin = 1247;
export const indentStep = 400;
export const shading = { type: ShadingType.CLEAR, fill: colors.shade };
export const hairline = { style: BorderStyle.SINGLE, size: 4, color: colors.rule };

const monospace = { ascii: 'Courier New', hAnsi: 'Courier New' };

/**
 * @param {number} size
 * @param {number} outlineLevel
 */
function heading(size, outlineLevel) {
  return {
    run: { size, bold: true, color: colors.ink },
    paragraph: { keepNext: true, outlineLevel, spacing: { before: 300, after: 120 } },
  };
}

/**
 * @param {string | undefined} language
 * @returns {import('docx').IStylesOptions}
 */
export function stylesOf(language) {
  const slot = /^(ja|ko|zh)/.test(language ?? '')
    ? 'eastAsia'
    : /^(ar|fa|he|hi|th|ur)/.test(language ?? '')
      ? 'bidirectional'
      : 'value';
  return {
    default: {
      document: {
        // Word chooses an East Asian font by the language, as long as none is named.
        run: {
          font: { ascii: 'Arial', hAnsi: 'Arial', cs: 'Arial' },
          size: 21,
          language: language ? { [slot]: language } : undefined,
        },
        paragraph: { spacing: { after: 140, line: 276, lineRule: 'auto' } },
      },
      heading1: heading(40, 0),
      heading2: heading(29, 1),
      heading3: heading(24, 2),
      heading4: heading(21, 3),
      heading5: heading(21, 4),
      heading6: heading(21, 5),
      hyperlink: { run: { color: colors.accent, underline: {} } },
      listParagraph: { paragraph: { spacing: { after: 70 } } },
    },
    paragraphStyles: [
      { id: 'Normal', name: 'Normal', quickFormat: true },
      {
        id: 'Code',
        name: 'Code',
        basedOn: 'Normal',
        run: { font: monospace, size: 18 },
        paragraph: { shading },
      },
      { id: 'Quote', name: 'Quote', basedOn: 'Normal', run: { color: colors.muted } },
      { id: 'Caption', name: 'caption', basedOn: 'Normal', run: { color: colors.muted, size: 18 } },
      {
        id: 'TableText',
        name: 'Table Text',
        basedOn: 'Normal',
        run: { size: 19 },
        paragraph: { spacing: { after: 0 } },
      },
    ],
    characterStyles: [{ id: 'InlineCode', name: 'Inline Code', run: { font: monospace, shading } }],
  };
}

/**
 * Each list has a numbering of its own, so that it starts at its own number.
 *
 * @param {number | null} start null for bullets
 * @param {number} depth
 * @returns {import('docx').ILevelsOptions[]}
 */
export function levelsOf(start, depth) {
  return Array.from({ length: depth + 1 }, (_, level) => ({
    level,
    ...(start === null
      ? { format: LevelFormat.BULLET, text: level % 2 === 0 ? '•' : '–' }
      : { format: LevelFormat.DECIMAL, text: `%${level + 1}.`, start }),
  }));
}
