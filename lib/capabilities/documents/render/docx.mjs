import * as docx from 'docx';
import {
  hairline,
  indentStep,
  levelsOf,
  margin,
  papers,
  shading,
  stylesOf,
} from './docx-styles.mjs';
import { isRightToLeft, plainText, smallestScale } from './model.mjs';
import { inPixels } from './pictures.mjs';

/** @import { Block, Document, Image, Inline, List, Options, Picture, Run, Table, Written } from './model.mjs' */
/** @typedef {{ indent: number, depth: number, style?: string }} Nesting */
/** @typedef {docx.Paragraph | docx.Table} Part */

const twipsInPixel = 15;
const deepestLevel = 8;
const rightToLeft = '\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc';
/** Right-to-left words with the spaces and punctuation between and after them. */
const rightToLeftSpan = new RegExp(`([${rightToLeft}][${rightToLeft}\\s\\p{P}]*)`, 'u');

/**
 * @param {Document} document
 * @param {Picture[]} pictures
 * @param {Options} options
 * @returns {Promise<Written>}
 */
export async function writeDocx(document, pictures, { title, language, paper }) {
  const size = papers[paper];
  const writer = new Writer(await Promise.all(pictures.map(inPixels)), size);
  const children = writer.blocks(document.blocks, { indent: 0, depth: 0 });
  const pageNumber = new docx.TextRun({ children: [docx.PageNumber.CURRENT] });
  const footer = new docx.Paragraph({
    style: 'Caption',
    alignment: 'center',
    children: [pageNumber],
  });
  const file = new docx.Document({
    title,
    creator: 'Docket',
    lastModifiedBy: 'Docket',
    styles: stylesOf(language),
    numbering: { config: writer.numberings },
    sections: [
      {
        properties: {
          page: { size, margin: { top: margin, right: margin, bottom: margin, left: margin } },
        },
        footers: { default: new docx.Footer({ children: [footer] }) },
        children,
      },
    ],
  });
  return { bytes: await docx.Packer.toBuffer(file) };
}

class Writer {
  /** @type {{ reference: string, levels: docx.ILevelsOptions[] }[]} */
  numberings = [];
  #pictures;
  #width;
  #height;

  /**
   * @param {Awaited<ReturnType<typeof inPixels>>[]} pictures
   * @param {{ width: number, height: number }} paper
   */
  constructor(pictures, paper) {
    this.#pictures = pictures;
    this.#width = paper.width - 2 * margin;
    this.#height = (paper.height - 2 * margin) * 0.75;
  }

  /**
   * @param {Block[]} blocks
   * @param {Nesting} nesting
   * @returns {Part[]}
   */
  blocks(blocks, nesting) {
    return blocks.flatMap((block) => this.#block(block, nesting));
  }

  /**
   * @param {Block} block
   * @param {Nesting} nesting
   * @returns {Part[]}
   */
  #block(block, nesting) {
    const { indent, style } = nesting;
    const shared = { indent: { left: indent }, bidirectional: 'rtl' in block && block.rtl };
    const room = this.#width - indent;
    switch (block.type) {
      case 'heading':
        return [
          new docx.Paragraph({
            ...shared,
            style: `Heading${block.level}`,
            children: this.#inlines(block.content, room),
          }),
        ];
      case 'paragraph': {
        const bar = { ...hairline, size: 18, space: 8 };
        const border = style === 'Quote' ? { [block.rtl ? 'right' : 'left']: bar } : undefined;
        return [
          new docx.Paragraph({
            ...shared,
            style,
            border,
            children: this.#inlines(block.content, room),
          }),
        ];
      }
      case 'figure': {
        const centered = { ...shared, alignment: docx.AlignmentType.CENTER };
        const image = new docx.Paragraph({
          ...centered,
          keepNext: block.alt !== '',
          children: this.#image(block, room),
        });
        const caption = { ...centered, style: 'Caption', bidirectional: isRightToLeft(block.alt) };
        const children = runsOf({ type: 'text', text: block.alt });
        return block.alt ? [image, new docx.Paragraph({ ...caption, children })] : [image];
      }
      case 'code': {
        const lines = block.text.replaceAll('\t', '    ').split(/\r?\n/);
        const children = lines.map(
          (text, index) => new docx.TextRun({ text, break: index > 0 ? 1 : 0 }),
        );
        return [new docx.Paragraph({ ...shared, style: 'Code', children })];
      }
      case 'quote':
        return this.blocks(block.blocks, {
          ...nesting,
          indent: indent + indentStep,
          style: 'Quote',
        });
      case 'rule':
        return [new docx.Paragraph({ ...shared, border: { bottom: hairline } })];
      case 'list':
        return this.#list(block, nesting);
      case 'table':
        // Word joins two tables that have nothing between them.
        return [this.#table(block, indent), new docx.Paragraph({ spacing: { after: 0 } })];
    }
  }

  /**
   * @param {List} list
   * @param {Nesting} nesting
   * @returns {Part[]}
   */
  #list({ start, items, rtl }, { indent, depth }) {
    const level = Math.min(depth, deepestLevel);
    const reference = `list-${this.numberings.length}`;
    this.numberings.push({ reference, levels: levelsOf(start, level) });
    const inside = { indent: indent + indentStep, depth: depth + 1, style: 'ListParagraph' };
    return items.flatMap(({ checked, blocks }) => {
      const [first] = blocks;
      const opening = first?.type === 'paragraph' ? first.content : [];
      const box = checked === null ? [] : [new docx.TextRun(checked ? '☒ ' : '☐ ')];
      const item = new docx.Paragraph({
        numbering: { reference, level },
        indent: { left: inside.indent, hanging: indentStep * 0.8 },
        bidirectional: rtl,
        children: [...box, ...this.#inlines(opening, this.#width - inside.indent)],
      });
      return [item, ...this.blocks(blocks.slice(opening.length > 0 ? 1 : 0), inside)];
    });
  }

  /**
   * @param {Table} table
   * @param {number} indent
   */
  #table({ rows, align, shares, scale, rtl }, indent) {
    const size = Math.floor(19 * Math.max(scale, smallestScale));
    const padding = size * 5;
    const whole = shares.reduce((total, share) => total + share, 0);
    const columnWidths = shares.map((share) =>
      Math.floor(((this.#width - indent) * share) / whole),
    );
    const none = { style: docx.BorderStyle.NONE };
    return new docx.Table({
      columnWidths,
      width: { type: docx.WidthType.DXA, size: this.#width - indent },
      indent: { type: docx.WidthType.DXA, size: indent },
      visuallyRightToLeft: rtl,
      margins: { top: 60, bottom: 60, left: padding, right: padding },
      borders: {
        top: none,
        left: none,
        right: none,
        insideVertical: none,
        bottom: hairline,
        insideHorizontal: hairline,
      },
      rows: rows.map((row, index) => {
        const isHeader = index === 0;
        const children = row.map((cell, column) => {
          const content = isHeader
            ? cell.map((part) => ({ ...part, bold: /** @type {const} */ (true) }))
            : cell;
          const text = new docx.Paragraph({
            style: 'TableText',
            alignment: align[column] ?? undefined,
            bidirectional: rtl || isRightToLeft(plainText(cell)),
            children: this.#inlines(content, (columnWidths[column] ?? 0) - 2 * padding, size),
          });
          return new docx.TableCell({ children: [text], shading: isHeader ? shading : undefined });
        });
        return new docx.TableRow({ children, tableHeader: isHeader || undefined });
      }),
    });
  }

  /**
   * @param {Inline[]} content
   * @param {number} room the widest that an image may be
   * @param {number} [size]
   * @returns {docx.ParagraphChild[]}
   */
  #inlines(content, room, size) {
    return content.flatMap(
      /** @returns {docx.ParagraphChild[]} */
      (part) => {
        if (part.type === 'break') return [new docx.TextRun({ break: 1 })];
        if (part.type === 'image') return this.#image(part, room);
        const children = runsOf(part, size);
        return part.href ? [new docx.ExternalHyperlink({ link: part.href, children })] : children;
      },
    );
  }

  /**
   * @param {Omit<Image, 'type'>} image
   * @param {number} room
   */
  #image({ image, alt }, room) {
    const picture = this.#pictures[image];
    if (!picture) return [];
    const { type, bytes, width, height } = picture;
    const scale = Math.min(
      1,
      Math.max(room, 300) / twipsInPixel / width,
      this.#height / twipsInPixel / height,
    );
    const transformation = { width: width * scale, height: height * scale };
    const altText = { name: `Image ${image + 1}`, description: alt };
    return [new docx.ImageRun({ type, data: bytes, transformation, altText })];
  }
}

/**
 * Word takes the direction from each run, and not from its letters.
 *
 * @param {Run} run
 * @param {number} [size]
 */
function runsOf({ text, bold, italic, struck, code, raised, href }, size) {
  const style = href ? 'Hyperlink' : code && 'InlineCode';
  const format = { style, size, bold, italics: italic, strike: struck, superScript: raised };
  return text
    .split(rightToLeftSpan)
    .flatMap((span, index) =>
      span
        ? [new docx.TextRun({ ...format, text: span, rightToLeft: index % 2 === 1 || undefined })]
        : [],
    );
}
