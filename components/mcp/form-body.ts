import type { ServerView } from '@/lib/capabilities/mcp/present';

/** Reads one pair from each line. Its errors never quote a line, which holds a secret. */
function parsePairs(text: string, separator: string, what: string): Record<string, string> {
  const entries = text.split('\n').flatMap((line, index): [string, string][] => {
    if (line.trim() === '') return [];
    const at = line.indexOf(separator);
    if (at < 1) throw new Error(`Line ${index + 1} of the ${what} is not “Name${separator}value”.`);
    return [[line.slice(0, at).trim(), line.slice(at + 1).trim()]];
  });
  return Object.fromEntries(entries);
}

/** The request for a filled-in form. It leaves out what is saved, hidden and untouched. */
export function bodyOf(form: FormData, server: ServerView | undefined): object {
  const text = (name: string): string | undefined => {
    const value = form.get(name);
    return typeof value === 'string' ? value.replaceAll('\r\n', '\n').trim() : undefined;
  };
  const [headers, env, args] = ['headers', 'env', 'args'].map(text);
  const oauth = {
    client_id: text('client_id') || undefined,
    client_secret: text('client_secret') || undefined,
    scope: text('oauth_scope') || undefined,
  };
  const changesOAuth =
    oauth.client_secret !== undefined ||
    oauth.client_id !== (server?.oauth?.client_id ?? undefined) ||
    oauth.scope !== (server?.oauth?.scope ?? undefined);
  const changesArgs = args !== undefined && args !== server?.args.join('\n');
  const plain = ['name', 'url', 'command', 'transport', 'auth', 'scope', 'approval'];
  return {
    ...Object.fromEntries(plain.map((name) => [name, text(name)])),
    cwd: form.has('cwd') ? text('cwd') || null : undefined,
    trust_hints: form.has('trust_hints'),
    subagents_only: form.has('subagents_only'),
    headers: headers === undefined ? undefined : parsePairs(headers, ':', 'headers'),
    env: env === undefined ? undefined : parsePairs(env, '=', 'environment'),
    args: changesArgs ? args.split('\n').filter((line) => line !== '') : undefined,
    oauth: changesOAuth ? oauth : undefined,
  };
}
