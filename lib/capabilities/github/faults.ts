import { z } from 'zod';
import { messageOf } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import type { Fault } from '../connections/call';
import { reconnectFix } from '../connections/standing';

const detailSchema = z.union([
  z.string(),
  z
    .object({ message: z.string(), field: z.string(), code: z.string() })
    .partial()
    .transform(({ message, field, code }) => message ?? [field, code].filter(Boolean).join(': ')),
]);

const errorSchema = z.object({
  response: z.object({
    status: z.number().optional(),
    headers: z.record(z.string(), z.coerce.string()).default({}),
    data: z
      .object({ message: z.string().optional(), errors: z.array(detailSchema).optional() })
      .optional()
      .catch(undefined),
    /** GraphQL answers 200 with these. */
    errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).optional(),
  }),
});

type Headers = Partial<Record<string, string>>;

/** What GitHub asks for where a secondary limit names no time. */
const secondaryLimitSeconds = 60;

function waitOf(status: number, headers: Headers, said: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (headers['retry-after']) return Number(headers['retry-after']) || 1;
  if (headers['x-ratelimit-remaining'] === '0') {
    return Math.max(1, Number(headers['x-ratelimit-reset']) - Date.now() / 1000 || 0);
  }
  return status === 429 || /rate limit/i.test(said) ? secondaryLimitSeconds : undefined;
}

function listOf(header: string | undefined): string[] {
  return header?.split(/[\s,]+/).filter(Boolean) ?? [];
}

/** What the connection lacks, if that is why it was refused. */
function lackOf(status: number, headers: Headers, said: string): string | undefined {
  const sso = headers['x-github-sso'];
  if (sso?.startsWith('required')) {
    const url = /url=(\S+)/.exec(sso)?.[1];
    return `That organisation requires single sign-on. Authorise the token for it${url ? ` at ${url}` : ''}, or reconnect while signed in to it.`;
  }
  if (/OAuth App access restrictions/i.test(said)) {
    return 'That organisation has not approved this OAuth app. Ask one of its owners to, or connect with a personal token.';
  }
  if (/`?workflows?`? (scope|permission)/i.test(said)) {
    return 'Changing a workflow file needs the workflow scope, which the connection lacks.';
  }
  if (/not accessible by/i.test(said)) {
    const needed = headers['x-accepted-github-permissions'];
    return `The token lacks ${needed ? `the permission ${needed}` : 'a permission for this'}, or does not cover that repository.`;
  }
  const accepted = listOf(headers['x-accepted-oauth-scopes']);
  const held = headers['x-oauth-scopes'];
  const isUnmet = held !== undefined && listOf(held).every((scope) => !accepted.includes(scope));
  if ((status === 403 || status === 404) && accepted.length > 0 && isUnmet) {
    return `The connection lacks the scope ${accepted.join(' or ')}.`;
  }
  return undefined;
}

export function readFault(error: unknown): Fault {
  const response = errorSchema.safeParse(error).data?.response;
  if (!response) return { kind: 'lost', message: `GitHub did not answer: ${messageOf(error)}` };
  const { status = 200, headers, data, errors = [] } = response;
  const parts = [data?.message, ...(data?.errors ?? []), ...errors.map(({ message }) => message)];
  const said = excerpt(parts.filter(Boolean).join('; '), 600);
  if (status >= 500) return { kind: 'lost', message: `GitHub failed with status ${status}.` };
  if (status === 401) return { kind: 'unauthorized' };
  const isLimited = errors.some(({ type }) => type === 'RATE_LIMITED');
  const seconds = waitOf(isLimited ? 429 : status, headers, said);
  if (seconds !== undefined) return { kind: 'rate_limited', seconds };
  const lack = lackOf(status, headers, said);
  if (lack) return { kind: 'refused', message: lack, fix: reconnectFix('github') };
  const message =
    status === 404
      ? `GitHub has no such thing, or hides it from this account (${said || 'Not Found'}).`
      : `GitHub refused: ${said || `status ${status}`}`;
  return { kind: 'refused', message };
}
