import { parseDocument } from 'yaml';
import { AppError, isAppError } from '@/lib/platform/errors';
import { isRecord } from '@/lib/platform/json';

/** Where Claude, Cursor, Windsurf, Gemini, VS Code, Zed and OpenCode keep their servers. */
const listKeys = ['mcpServers', 'mcp_servers', 'servers', 'context_servers', 'mcp'];
const entryKeys = ['command', 'url', 'serverUrl', 'httpUrl'];

const stringOrComment = /("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|(?<![:\w])\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

function unreadable(detail: string): AppError {
  return new AppError('unprocessable', detail);
}

/** As it is pasted from a README or a settings file. Each line stays where it was. */
function tidy(pasted: string): string {
  const plain = pasted.replaceAll(/[\uFEFF\u00A0\t]/g, ' ').replaceAll(/^ *```.*$/gm, '');
  const straight = plain.includes('"') ? plain : plain.replaceAll(/[“”]/g, '"');
  const text = straight
    .replaceAll(stringOrComment, (whole, quoted?: string) => quoted ?? whole.replaceAll(/./g, ''))
    .trimEnd()
    .replace(/[,;]$/, '');
  return text.trimStart().startsWith('{') ? text : `{${text}}`;
}

/** YAML's flow style is JSON with trailing commas and any quotes. Scalars read as text, and nulls go. */
function parse(text: string): unknown {
  const document = parseDocument(text, { intAsBigInt: true, logLevel: 'error' });
  const [error] = document.errors;
  // The parser's own message quotes the line, which may hold a key.
  if (error) throw unreadable(`This is not valid JSON. See line ${error.linePos?.[0].line ?? 1}.`);
  return document.toJS({ maxAliasCount: 0, reviver: asText });
}

function asText(_key: unknown, value: unknown): unknown {
  const isScalar =
    typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar ? String(value) : (value ?? undefined);
}

function isEntry(value: unknown): boolean {
  return isRecord(value) && entryKeys.some((key) => key in value);
}

function entriesIn(value: unknown): [string, unknown][] {
  if (Array.isArray(value)) {
    return value.map((entry) => [nameIn(entry), entry]);
  }
  if (!isRecord(value)) return [];
  const key = listKeys.find((one) => one in value && !isEntry(value[one]));
  if (key) return entriesIn(value[key]);
  if (Object.values(value).some(isEntry)) return Object.entries(value);
  return isEntry(value) ? [[nameIn(value), value]] : [];
}

function nameIn(entry: unknown): string {
  return isRecord(entry) && typeof entry.name === 'string' ? entry.name : 'server';
}

/** The servers in a pasted block, by the names that it gives them. */
export function readBlock(pasted: string): [name: string, entry: unknown][] {
  let value: unknown;
  try {
    value = parse(tidy(pasted));
  } catch (error) {
    throw isAppError(error) ? error : unreadable('This is not valid JSON.');
  }
  const entries = entriesIn(value);
  if (entries.length > 0) return entries;
  throw unreadable('This holds no server. It should be like {"mcpServers": {"NAME": {"url": …}}}.');
}
