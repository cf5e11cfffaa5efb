import { z } from 'zod';
import { causesOf, messageOf } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import type { Fault } from '../connections/call';
import { connectionPage } from '../connections/names';
import { reconnectFix } from '../connections/standing';

const reasons = z.array(z.object({ reason: z.string().optional() })).default([]);
const bodySchema = z.object({
  error: z.object({ message: z.string(), errors: reasons, details: reasons }),
});
const answerSchema = z.object({
  response: z.object({ status: z.number(), headers: z.instanceof(Headers), data: z.unknown() }),
});

export function statusOf(error: unknown): number | undefined {
  return answerSchema.safeParse(error).data?.response.status;
}

/** Gmail names the time in its message, and sends no header. */
function waitOf(headers: Headers, message: string): number | undefined {
  const header = headers.get('retry-after') ?? '';
  if (/^\d+$/.test(header)) return Number(header);
  const until = Date.parse(/Retry after (\S+Z)/.exec(message)?.[1] ?? header);
  return Number.isNaN(until) ? undefined : (until - Date.now()) / 1000;
}

/** What an error from one of Google's clients means. `api` is its name in the Cloud console. */
export function readFault(error: unknown, api: string): Fault {
  const response = answerSchema.safeParse(error).data?.response;
  if (!response) {
    const cause = messageOf(causesOf(error).at(-1));
    return { kind: 'lost', message: `The ${api} gave no answer: ${cause}` };
  }
  const { status, headers } = response;
  const body = bodySchema.safeParse(response.data).data?.error;
  const said = excerpt(body?.message ?? `HTTP ${status}`, 500);
  const given = [...(body?.errors ?? []), ...(body?.details ?? [])].map(({ reason }) => reason);
  const isFor = (...wanted: string[]): boolean => wanted.some((reason) => given.includes(reason));

  if (status >= 500 || status === 408) {
    return { kind: 'lost', message: `The ${api} failed: ${said}` };
  }
  if (status === 401) return { kind: 'unauthorized' };
  if (status === 429 || isFor('rateLimitExceeded', 'userRateLimitExceeded')) {
    return { kind: 'rate_limited', seconds: waitOf(headers, said) };
  }
  if (isFor('accessNotConfigured', 'SERVICE_DISABLED')) {
    return {
      kind: 'refused',
      message: `The ${api} is not enabled in the Google Cloud project. An admin has to enable it under APIs & Services. Google said: ${said}`,
      fix: { label: 'Check the Google connection', href: connectionPage('google') },
    };
  }
  if (isFor('insufficientPermissions', 'ACCESS_TOKEN_SCOPE_INSUFFICIENT')) {
    return {
      kind: 'refused',
      message: `A permission that this needs from the ${api} was left unticked on Google's consent screen. Reconnect, and tick every box.`,
      fix: reconnectFix('gmail'),
    };
  }
  if (status === 404 || status === 410) {
    const message = `The ${api} found no such thing: the id is wrong, or it has been deleted.`;
    return { kind: 'refused', message };
  }
  if (status === 412) {
    return { kind: 'refused', message: 'Someone changed it just now, so nothing was done.' };
  }
  return { kind: 'refused', message: `The ${api} refused: ${said}` };
}
