import type { SectionBlock } from '@slack/web-api';
import { linkPattern } from '../acts/links';

/** Someone to notify: `typed` as the arguments name them, and `code` as Slack does. */
export interface Mention {
  typed: string;
  code: string;
}

const sectionLength = 3000;
const fence = '```';
const markerPrefix = 'docket:';
const entities: Partial<Record<string, string>> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

const prosePattern = new RegExp(
  [
    String.raw`\[(?<label>[^[\]\n]{1,200})\]\((?<labelled>${linkPattern.source})\)`,
    `(?<bare>${linkPattern.source})`,
    String.raw`(?<![\w@])@(?<handle>[\w.-]*\w)`,
    '[&<>]',
  ].join('|'),
  'gi',
);

export function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/**
 * Slack's markup for a text. Only what is written between angle brackets can notify anyone, and the
 * only ones in the result are for `mentions` and for the web addresses that `mayLink` lets through.
 */
export function encode(
  text: string,
  mentions: Mention[] = [],
  mayLink: (url: string) => boolean = () => true,
): string {
  const unplaced = new Set(mentions);
  const encodeProse = (prose: string): string => {
    let encoded = '';
    let done = 0;
    for (const { 0: whole, index, groups = {} } of prose.matchAll(prosePattern)) {
      const { label, labelled, bare, handle } = groups;
      const url = labelled ?? bare;
      const mention = mentions.find(({ typed }) => typed.toLowerCase() === handle?.toLowerCase());
      const link = url && `<${escape(url)}${label ? `|${escape(label)}` : ''}>`;
      const isLinked = url && link && link.length < sectionLength - 10 && mayLink(url);
      if (mention) unplaced.delete(mention);
      encoded += prose.slice(done, index) + (mention?.code ?? (isLinked ? link : escape(whole)));
      done = index + whole.length;
    }
    // Models write Markdown's bold, which Slack would show with its stars.
    return (encoded + prose.slice(done)).replaceAll(/(?<!\S)\*\*([^*\n]+)\*\*/g, '*$1*');
  };
  const body = text
    .split(/(```[^]*?```|`[^`\n]+`)/)
    .map((part, index) => (index % 2 === 1 ? escape(part) : encodeProse(part)))
    .join('');
  return [...[...unplaced].map(({ code }) => code), body].join(' ');
}

function decodeCode(code: string, names: ReadonlyMap<string, { name: string }>): string {
  const [, target = '', label] = /^([^|]*)(?:\|([^]*))?$/.exec(code) ?? [];
  if (target.startsWith('@'))
    return `@${names.get(target.slice(1))?.name ?? label ?? code.slice(1)}`;
  if (target.startsWith('#')) return label ? `#${label}` : target;
  if (target.startsWith('!'))
    return target.includes('^') ? (label ?? target) : `@${target.slice(1)}`;
  if (target.startsWith('mailto:')) return target.slice('mailto:'.length);
  return label && label !== target ? `[${label}](${target})` : target;
}

/** Slack's markup as a person reads it. */
export function decode(
  markup: string,
  names: ReadonlyMap<string, { name: string }> = new Map(),
): string {
  return markup
    .replaceAll(/<([^<>]+)>/g, (_, code: string) => decodeCode(code, names))
    .replaceAll(/&(?:amp|lt|gt);/g, (entity) => entities[entity] ?? entity);
}

export function mentionedIn(markup: string): string[] {
  return [...markup.matchAll(/<@(\w+)/g)].flatMap(([, id]) => id ?? []);
}

/** Where to end a section: after a line or a word if possible, and never inside a code or an entity. */
function breakIn(markup: string): number {
  const room = sectionLength - 2 * (fence.length + 1);
  const ends = { line: 0, word: 0, any: 0 };
  for (const { 0: atom, index } of markup.matchAll(/<[^<>]*>|&\w+;|```|[^]/gu)) {
    const end = index + atom.length;
    if (end > room && index > 0) break;
    if (atom === '\n') ends.line = end;
    if (atom === ' ') ends.word = end;
    ends.any = end;
  }
  return [ends.line, ends.word].find((end) => end > room / 2) ?? ends.any;
}

function sectionsOf(markup: string): string[] {
  if (markup.length <= sectionLength) return [markup];
  const end = breakIn(markup);
  const [head, rest] = [markup.slice(0, end), markup.slice(end)];
  const isInCode = head.split(fence).length % 2 === 0;
  return isInCode ? [head + fence, ...sectionsOf(fence + rest)] : [head, ...sectionsOf(rest)];
}

/**
 * `verbatim` stops Slack from making mentions of plain words. The call's id goes in `block_id`,
 * because a scheduled message with `metadata` is never posted, and a file's comment can have none.
 */
export function blocksOf(markup: string, callId: string): SectionBlock[] {
  return sectionsOf(markup)
    .filter((text) => text.trim() !== '')
    .map((text, index) => ({
      type: 'section',
      block_id: `${markerPrefix}${callId}:${index}`,
      text: { type: 'mrkdwn', text, verbatim: true },
      expand: true,
    }));
}

export function markerOf(blocks: { block_id?: string }[] | undefined): string | undefined {
  const id = blocks?.[0]?.block_id;
  return id?.startsWith(markerPrefix) ? id.split(':')[1] : undefined;
}
