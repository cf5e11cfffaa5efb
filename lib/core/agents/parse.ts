import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { sha256 } from '@/lib/platform/crypto/hash';
import { messageOf } from '@/lib/platform/errors';
import { isRecord, toJson } from '@/lib/platform/json';
import { cleanText, excerpt } from '@/lib/platform/text';
import { decode } from '../definitions/decode';
import type { Definition } from '../definitions/kind';
import { orRefusal, type Refusal, refuse, type Refused } from '../definitions/refusal';
import { ourToolName, splitToolNames } from '../subagents/tool-names';
import { type Agent, agentFieldsSchema, defaultAgentId } from './fields';

const knownKeys = Object.keys(agentFieldsSchema.shape);

/** Leaving one of these out sets no limit, so a blank or misspelt one must not pass for that. */
const limitingKeys = ['tools', 'subagents', 'skills', 'knowledge', 'access'];

type LineOf = (path: readonly PropertyKey[]) => number;

/** Any bytes give an agent or a refusal. `filename` names one whose file gives no id. */
export function parseAgent(bytes: Uint8Array, filename: string): Definition<Agent> | Refused {
  return orRefusal(bytes, (): Definition<Agent> | Refused => {
    const warnings: string[] = [];
    const text = decode(bytes, warnings);
    const { given, lineOf } = readYaml(text);
    const refusals = checkKeys(given, lineOf, warnings);
    const id =
      given.id ?? (filename.replace(/^.*[/\\]/s, '').replace(/\.ya?ml$/i, '') || undefined);
    const tools = typeof given.tools === 'string' ? splitToolNames(given.tools) : given.tools;
    const { data, error } = agentFieldsSchema.safeParse({ name: id, ...given, id, tools });
    for (const { path, message } of error?.issues.slice(0, 20) ?? []) {
      refusals.push({ line: lineOf(path), cause: `${path.join('.')}: ${excerpt(message, 200)}` });
    }
    if (data?.id === defaultAgentId && data.access) {
      refusals.push({ line: lineOf(['access']), cause: 'The default agent is for everyone.' });
    }
    const [refusal, ...others] = refusals.toSorted((one, other) => one.line - other.line);
    if (refusal) return { refusal, others };
    if (!data) throw error;
    const value = {
      ...data,
      tools: data.tools && [...new Set(data.tools.map(ourToolName))],
      version: sha256(text),
      warnings,
    };
    return { id: data.id, value, text };
  });
}

function readYaml(text: string): { given: Record<string, unknown>; lineOf: LineOf } {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // The library's own check for repeated keys takes time by the square of their number.
  const options = { prettyErrors: false, uniqueKeys: false, logLevel: 'error' } as const;
  const document = parseDocument(text, { ...options, lineCounter });
  const [problem] = document.errors;
  if (problem) {
    const cause = excerpt(cleanText(problem.message), 200);
    refuse(lineAt(problem.pos[0]), `This is not valid YAML. ${cause}.`);
  }
  if (!isMap(document.contents)) refuse(1, 'Expected keys such as id, name and instructions.');
  const keyLines = new Map<string, number>();
  for (const { key } of document.contents.items) {
    const line = lineAt(key?.range[0] ?? 0);
    const name = cleanText(isScalar(key) ? String(key.value) : '');
    const earlier = keyLines.get(name);
    if (earlier) refuse(line, `${excerpt(name, 40)} is already set on line ${earlier}.`);
    keyLines.set(name, line);
  }
  const lineOf: LineOf = (path) => {
    const node: unknown = path.length > 1 && document.getIn(path, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return keyLines.get(String(path[0])) ?? 1;
  };
  return { given: valuesOf(document), lineOf };
}

function valuesOf(document: Document): Record<string, unknown> {
  try {
    const values = toJson(document.toJS());
    return isRecord(values) ? values : {};
  } catch (error) {
    // An alias that points nowhere, or expands without end, only shows when it is resolved.
    return refuse(1, `This is not valid YAML. ${excerpt(cleanText(messageOf(error)), 200)}.`);
  }
}

function checkKeys(given: Record<string, unknown>, lineOf: LineOf, warnings: string[]): Refusal[] {
  const stem = (key: string): string => key.toLowerCase().replaceAll(/[^a-z]|s$/g, '');
  return Object.entries(given).flatMap(([key, value]) => {
    const line = lineOf([key]);
    const meant = limitingKeys.find((known) => stem(known) === stem(key));
    if (meant && meant !== key) return { line, cause: `Write ${excerpt(key, 40)} as ${meant}.` };
    if (meant && value === null) {
      return { line, cause: `${key} is blank. Fill it in, or leave it out to set no limit.` };
    }
    if (!knownKeys.includes(key) && warnings.length < 20) {
      warnings.push(`Line ${line}: ${excerpt(key, 40)} is ignored.`);
    }
    return [];
  });
}
