import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { type Field, keyId, readFrontMatter } from '@/lib/core/definitions/front-matter';
import type { KindName } from '@/lib/core/definitions/views';
import { isRecord } from '@/lib/platform/json';
import { editYaml, type Value } from './yaml-edit';

/** A text as the form sees it. Each change gives a new text, in which other keys' lines are as they were. */
export interface Fields {
  get(key: string): unknown;
  /** The key that a line, from 1, belongs to. */
  keyAt(line: number): string | undefined;
  /** `undefined` removes the key. */
  with(key: string, value: Value | undefined): string;
  /** What follows a subagent's front matter. */
  body: string;
  withBody(body: string): string;
}

interface Outline {
  found: Field[];
  /** The lines that hold the keys, from 0, the last left out. */
  start: number;
  end: number;
}

/** Null while the text is too broken for its keys to be told apart. */
export function readFields(kind: KindName, text: string): Fields | null {
  const lines = text.split('\n');
  const outline = outlineOf(kind, text, lines);
  if (!outline) return null;
  const { found, end } = outline;
  const spelling = kind === 'subagent' ? keyId : (key: string) => key;
  const find = (key: string): Field | undefined =>
    found.find((field) => spelling(field.key) === spelling(key));
  return {
    get: (key) => find(key)?.value,
    keyAt: (line) => (line > end ? undefined : found.findLast((one) => one.line <= line)?.key),
    with(key, value) {
      const field = find(key);
      const [from, to] = linesOf(field, outline, lines);
      const edited = editYaml(`${lines.slice(from, to).join('\n')}\n`, field?.key ?? key, value);
      return [...lines.slice(0, from), ...edited.split('\n').slice(0, -1), ...lines.slice(to)].join(
        '\n',
      );
    },
    body: lines.slice(end + 1).join('\n'),
    withBody: (body) => `${lines.slice(0, end + 1).join('\n')}\n\n${body}\n`,
  };
}

/** The lines to write again for a key: its own, or none at the end if it is new. */
function linesOf(field: Field | undefined, outline: Outline, lines: string[]): [number, number] {
  const { found, start, end } = outline;
  const ownsItsLine = ({ key, line }: Field): boolean =>
    lines[line - 1]?.replace(/^["']/, '').startsWith(key) ?? false;
  // Keys that are indented, or in braces, cannot be written one by one.
  if (!found.every(ownsItsLine)) return [start, end];
  if (!field) return [end, end];
  let to = (found.find(({ line }) => line > field.line)?.line ?? end + 1) - 1;
  while (to > field.line && /^(#.*|\s*)$/.test(lines[to - 1] ?? '')) to -= 1;
  return [field.line - 1, to];
}

function outlineOf(kind: KindName, text: string, lines: string[]): Outline | null {
  try {
    return kind === 'agent' ? outlineYaml(text, lines) : outlineFrontMatter(text, lines);
  } catch {
    // The server checks the same text, and names the line and the cause.
    return null;
  }
}

function outlineFrontMatter(text: string, lines: string[]): Outline {
  const { fields } = readFrontMatter(text, []);
  const start = lines.findIndex((line) => line.trim() !== '') + 1;
  const end = lines.findIndex((line, index) => index >= start && /^-{3,}\s*$/.test(line));
  return { found: [...fields.values()], start, end };
}

function outlineYaml(text: string, lines: string[]): Outline | null {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, logLevel: 'error' });
  const values: unknown = document.toJS();
  if (document.errors.length > 0 || !isMap(document.contents) || !isRecord(values)) return null;
  const found = document.contents.items.map(({ key }): Field => {
    const name = isScalar(key) ? String(key.value) : '';
    return { key: name, line: lineCounter.linePos(key?.range[0] ?? 0).line, value: values[name] };
  });
  const end = lines.findLastIndex((line) => !/^(\.{3})?\s*$/.test(line)) + 1;
  return { found, start: 0, end };
}
