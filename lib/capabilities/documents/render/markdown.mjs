import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { isRightToLeft, plainText, printable, Refusal } from './model.mjs';
import { tableOf } from './table.mjs';

/** @import { Nodes, PhrasingContent, RootContent } from 'mdast' */
/** @import { Block, Document, Inline, Marks } from './model.mjs' */

const deepest = 24;

/**
 * GitHub's Markdown. HTML in it stays text, but for `<br>`.
 *
 * @param {string} markdown
 * @returns {Document}
 */
export function parseMarkdown(markdown) {
  const options = {
    extensions: [gfm({ singleTilde: false })],
    mdastExtensions: [gfmFromMarkdown()],
  };
  const tree = fromMarkdown(markdown, options);
  const reader = new Reader(tree);
  const blocks = [...reader.blocks(tree.children), ...reader.footnotes()];
  return { blocks, images: reader.images, warnings: [...reader.warnings] };
}

class Reader {
  /** @type {string[]} */
  images = [];
  /** @type {Set<string>} */
  warnings = new Set();
  /** @type {Map<string, string>} */
  #addresses = new Map();
  /** @type {Map<string, RootContent[]>} */
  #notes = new Map();
  /** @type {string[]} */
  #cited = [];

  /** @param {Nodes} tree */
  constructor(tree) {
    this.#collect(tree, 0);
  }

  /**
   * @param {Nodes} node
   * @param {number} depth
   */
  #collect(node, depth) {
    if (depth > deepest)
      throw new Refusal('The Markdown is nested too deeply. Use at most ten levels of lists.');
    if (node.type === 'definition') this.#addresses.set(node.identifier, node.url);
    if (node.type === 'footnoteDefinition') this.#notes.set(node.identifier, node.children);
    if ('children' in node) for (const child of node.children) this.#collect(child, depth + 1);
  }

  /**
   * @param {RootContent[]} nodes
   * @returns {Block[]}
   */
  blocks(nodes) {
    return nodes.flatMap((node) => this.#block(node));
  }

  /** @returns {Block[]} a numbered list for the end of the document */
  footnotes() {
    const items = [];
    // A note may cite another, which then joins the list being walked.
    for (const id of this.#cited)
      items.push({ checked: null, blocks: this.blocks(this.#notes.get(id) ?? []) });
    if (items.length === 0) return [];
    return [
      { type: 'rule' },
      { type: 'list', start: 1, items, rtl: startsRightToLeft(items[0]?.blocks) },
    ];
  }

  /**
   * @param {RootContent} node
   * @returns {Block[]}
   */
  #block(node) {
    switch (node.type) {
      case 'heading': {
        const content = this.#inlines(node.children, {});
        return [
          { type: 'heading', level: node.depth, content, rtl: isRightToLeft(plainText(content)) },
        ];
      }
      case 'paragraph':
        return paragraph(this.#inlines(node.children, {}));
      case 'html':
        return paragraph(this.#inlines([node], {}));
      case 'code':
        return [{ type: 'code', language: node.lang ?? '', text: printable(node.value) }];
      case 'thematicBreak':
        return [{ type: 'rule' }];
      case 'blockquote': {
        const blocks = this.blocks(node.children);
        return [{ type: 'quote', blocks, rtl: startsRightToLeft(blocks) }];
      }
      case 'list': {
        const items = node.children.map((item) => ({
          checked: item.checked ?? null,
          blocks: this.blocks(item.children),
        }));
        const start = node.ordered ? (node.start ?? 1) : null;
        return [{ type: 'list', start, items, rtl: startsRightToLeft(items[0]?.blocks) }];
      }
      case 'table': {
        const rows = node.children.map((row) =>
          row.children.map((cell) => this.#inlines(cell.children, {})),
        );
        return [tableOf(rows, node.align ?? [])];
      }
      default:
        return [];
    }
  }

  /**
   * @param {PhrasingContent[]} nodes
   * @param {Marks} marks
   * @returns {Inline[]}
   */
  #inlines(nodes, marks) {
    return nodes.flatMap((node) => this.#inline(node, marks));
  }

  /**
   * @param {PhrasingContent} node
   * @param {Marks} marks
   * @returns {Inline[]}
   */
  #inline(node, marks) {
    switch (node.type) {
      case 'text':
        return run(node.value, marks);
      case 'inlineCode':
        return run(node.value, { ...marks, code: true });
      case 'strong':
        return this.#inlines(node.children, { ...marks, bold: true });
      case 'emphasis':
        return this.#inlines(node.children, { ...marks, italic: true });
      case 'delete':
        return this.#inlines(node.children, { ...marks, struck: true });
      case 'link':
      case 'linkReference':
        return this.#inlines(node.children, { ...marks, href: safeAddress(this.#addressOf(node)) });
      case 'image':
      case 'imageReference':
        return this.#image(this.#addressOf(node), node.alt ?? '', marks);
      case 'break':
        return [{ type: 'break' }];
      case 'html':
        if (/^<br\s*\/?>$/i.test(node.value)) return [{ type: 'break' }];
        return /^<!--(?:(?!-->).)*-->$/s.test(node.value) ? [] : run(node.value, marks);
      case 'footnoteReference':
        if (!this.#cited.includes(node.identifier)) this.#cited.push(node.identifier);
        return run(String(this.#cited.indexOf(node.identifier) + 1), { ...marks, raised: true });
      default:
        return [];
    }
  }

  /** @param {{ url: string } | { identifier: string }} node */
  #addressOf(node) {
    return 'url' in node ? node.url : (this.#addresses.get(node.identifier) ?? '');
  }

  /**
   * @param {string} address
   * @param {string} alt
   * @param {Marks} marks
   * @returns {Inline[]}
   */
  #image(address, alt, marks) {
    if (address === '' || /^([a-z][a-z\d+.-]*:|\/\/)/i.test(address)) {
      this.warnings.add(
        'Images from outside the workspace are not fetched. Their captions stand in for them.',
      );
      return run(alt || 'Image', { ...marks, href: marks.href ?? safeAddress(address) });
    }
    const source = decoded(address);
    if (!this.images.includes(source)) this.images.push(source);
    return [{ type: 'image', image: this.images.indexOf(source), alt: printable(alt) }];
  }
}

/**
 * @param {string} text
 * @param {Marks} marks
 * @returns {Inline[]}
 */
function run(text, marks) {
  // Chinese and Japanese have no spaces, so a line wrapped in the source must not gain one.
  const joined = text.replaceAll(/(?<=[\u3000-\u9fff\uff00-\uffef])\r?\n(?=[\u3000-\u9fff])/g, '');
  return [{ type: 'text', text: printable(joined.replaceAll(/\r\n?|\n/g, ' ')), ...marks }];
}

/**
 * An image that has a paragraph to itself is a figure.
 *
 * @param {Inline[]} content
 * @returns {Block[]}
 */
function paragraph(content) {
  if (content.every((inline) => inline.type === 'image' || !plainText([inline]).trim())) {
    return content.flatMap((inline) =>
      inline.type === 'image' ? [{ ...inline, type: /** @type {const} */ ('figure') }] : [],
    );
  }
  return [{ type: 'paragraph', content, rtl: isRightToLeft(plainText(content)) }];
}

/** @param {Block[]} blocks */
function startsRightToLeft([first] = []) {
  return first !== undefined && 'rtl' in first && first.rtl;
}

/** @param {string} address */
function safeAddress(address) {
  const url = URL.parse(address);
  const isSafe = url && /^(https?|mailto|tel):$/.test(url.protocol) && url.href.length < 4000;
  return isSafe ? url.href : undefined;
}

/** @param {string} address */
function decoded(address) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
