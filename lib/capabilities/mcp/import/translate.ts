import { z } from 'zod';
import { parseInput } from '@/lib/platform/http/input';
import { isReservedHeader, maxNameLength, type NewServer } from '../settings';

const text = z.string();
const list = z.array(text);
const values = z.record(text, text);

const entrySchema = z
  .object({
    url: text,
    serverUrl: text,
    httpUrl: text,
    headers: values,
    requestInit: z.object({ headers: values.optional() }),
    command: z.union([
      text,
      list,
      z.object({ path: text, args: list.optional(), env: values.optional() }),
    ]),
    args: z.union([list, text]),
    env: values.catch({}),
    environment: values,
    cwd: text,
    envFile: text,
    oauth: z.record(text, z.union([text, list])).catch({}),
    disabled: text,
    enabled: text,
    disabledTools: list,
    excludeTools: list,
    autoApprove: z.unknown(),
    alwaysAllow: z.unknown(),
    trust: z.unknown(),
  })
  .partial();
type Entry = z.infer<typeof entrySchema>;

export interface Translation {
  /** Still to be validated. */
  server: NewServer;
  isDisabled: boolean;
  /** By the server's own names. */
  disabledTools: string[];
  warnings: string[];
}

const variable = /\$\{(?:env:|input:)?([\w-]+)(?::-[^{}]*)?\}|\{env:(\w+)\}/g;

export function tidyName(given: string): string {
  const words = given
    .normalize('NFKD')
    .replaceAll(/\p{M}/gu, '')
    .replaceAll(/[^\w-]+/g, '-')
    .replaceAll(/_{2,}/g, '_')
    .replace(/^[_-]+/, '');
  const short = words.slice(0, maxNameLength).replace(/[_-]+$/, '');
  return short || 'server';
}

/** Another client's variables become the user's secrets. Docket's own environment is never read. */
function withSecrets(given: Record<string, string>): Record<string, string> {
  const asSecret = (_whole: string, braced?: string, bare?: string): string =>
    `{{secret:${(braced ?? bare ?? '').replaceAll('-', '_').toUpperCase()}}}`;
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, value.replaceAll(variable, asSecret)]),
  );
}

function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

function launchOf(entry: Entry): { words: string[]; env: Record<string, string> } {
  const { command = [], args = [] } = entry;
  const rest = typeof args === 'string' ? splitWords(args) : args;
  const env = { ...entry.environment, ...entry.env };
  if (Array.isArray(command)) return { words: [...command, ...rest], env };
  if (typeof command !== 'string') {
    return { words: [command.path, ...(command.args ?? [])], env: { ...env, ...command.env } };
  }
  const isPath = /^([/.~]|[A-Z]:\\)/.test(command) && entry.args !== undefined;
  const words = [...(isPath ? [command] : splitWords(command)), ...rest];
  const isWindowsWrapper = /^cmd(\.exe)?$/i.test(words[0] ?? '') && /^\/c$/i.test(words[1] ?? '');
  return { words: words.slice(isWindowsWrapper ? 2 : 0), env };
}

/** `mcp-remote` lets a desktop client reach an address. Docket needs no such bridge. */
function bridged({ words, env }: ReturnType<typeof launchOf>): Entry | undefined {
  const at = words.findIndex((word) => /^mcp-remote(@.+)?$/.test(word));
  const url = words.slice(at).find((word) => /^https?:\/\//.test(word));
  if (at < 0 || !url) return undefined;
  const headers = words
    .filter((_word, index) => words[index - 1] === '--header')
    .map((line) => line.replaceAll(/\$\{(\w+)\}/g, (whole, name: string) => env[name] ?? whole))
    .map((line) => [line.split(':', 1)[0]?.trim(), line.slice(line.indexOf(':') + 1)]);
  return { url, headers: Object.fromEntries(headers) };
}

/** Its `type` is left out: clients spell that in many ways, and the server itself shows which it is. */
function remoteOf(entry: Entry, url: string, warnings: string[]): Omit<NewServer, 'name'> {
  const given = Object.entries({ ...entry.requestInit?.headers, ...entry.headers });
  const headers = Object.fromEntries(given.filter(([name]) => !isReservedHeader(name)));
  const field = (...names: string[]): string | undefined =>
    [names.map((name) => entry.oauth?.[name]).find(Boolean) ?? []].flat().join(' ') || undefined;
  const oauth = {
    client_id: field('clientId', 'client_id'),
    client_secret: field('clientSecret', 'client_secret'),
    scope: field('scopes', 'scope'),
  };
  if (/[?&][\w-]{0,40}(key|token|secret)=/i.test(url)) {
    warnings.push('Its address holds a key, and addresses are not encrypted. Prefer a header.');
  }
  return {
    url,
    headers: withSecrets(headers),
    ...(Object.values(oauth).some(Boolean) && { oauth }),
  };
}

/** One entry of another client's settings, as ours. */
export function translate(givenName: string, given: unknown): Translation {
  const entry = parseInput(entrySchema, given);
  const name = tidyName(givenName);
  const warnings = name === givenName ? [] : [`It is called ${name} here.`];
  const launch = launchOf(entry);
  const bridge = bridged(launch);
  if (bridge) warnings.push('Docket connects to its address directly, without mcp-remote.');
  if (
    [entry.autoApprove, entry.alwaysAllow, entry.trust].flat().some((one) => one && one !== 'false')
  ) {
    warnings.push('A file approves nothing. Choose which tools may run without asking.');
  }
  if (entry.envFile) warnings.push('envFile is not read. Give its variables in the settings.');

  const url = bridge?.url ?? entry.url ?? entry.serverUrl ?? entry.httpUrl;
  const [command, ...args] = launch.words;
  if (!url && [...args, entry.cwd ?? ''].some((word) => word.includes('${'))) {
    warnings.push('Variables in its arguments or folder are not filled in. Write them out.');
  }
  const way = url
    ? remoteOf(bridge ?? entry, url, warnings)
    : { command, args, env: withSecrets(launch.env), cwd: entry.cwd || undefined };
  return {
    server: { name, ...way },
    isDisabled: entry.disabled === 'true' || entry.enabled === 'false',
    disabledTools: [...(entry.disabledTools ?? []), ...(entry.excludeTools ?? [])],
    warnings,
  };
}
