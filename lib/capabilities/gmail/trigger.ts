import { ToolError } from '@/lib/core/tools/tool';
import { cutText, excerpt } from '@/lib/platform/text';
import type { Caller, Firing } from '../connections/call';
import { bodyOf, getMessages, listIds, readEach } from './mailbox';
import { hasLabel, headerOf, type Message, presentMessage, sentHeader } from './message';

const mostMatches = 5000;
const mostFirings = 100;
const bodyCharacters = 8000;

function isFromDocket({ payload }: Message): boolean {
  return [sentHeader, 'X-Docket-Notification'].some(
    (name) => headerOf(payload, name) !== undefined,
  );
}

/**
 * The oldest mail that has arrived since then and matches. Sent mail counts only if the query asks
 * for it. `unseen` gives those of the keys that have not fired yet, and only they are downloaded.
 */
export async function findNewMail(
  caller: Caller,
  query: string,
  since: Date,
  unseen: (keys: string[]) => Promise<string[]>,
): Promise<Firing[]> {
  // `after:` counts whole seconds.
  const after = `after:${Math.floor(since.getTime() / 1000) - 1}`;
  const search = query.trim() ? `(${query}) ${after}` : after;
  const { ids, hasMore } = await listIds(caller, search, mostMatches);
  if (hasMore) throw new ToolError(`Over ${mostMatches} new emails match. Narrow the search.`);
  const fresh = new Set(ids.length > 0 ? await unseen(ids) : []);
  const waiting = ids.filter((id) => fresh.has(id)).toReversed();

  const wantsSent = /(^|[\s({])((in|is|label):sent|from:me)(?![^\s)}])/i.test(query);
  const counts = (message: Message): boolean =>
    Number(message.internalDate) >= since.getTime() &&
    !isFromDocket(message) &&
    !hasLabel(message, 'DRAFT') &&
    (wantsSent || !hasLabel(message, 'SENT') || hasLabel(message, 'INBOX'));
  const found: Message[] = [];
  while (waiting.length > 0 && found.length < mostFirings) {
    const batch = waiting.splice(0, mostFirings - found.length);
    found.push(...(await getMessages(caller, batch, 'full')).filter(counts));
  }

  return readEach(found, async (message) => {
    const email = presentMessage(message, 'UTC');
    const body = cutText(await bodyOf(caller, message), bodyCharacters);
    const summary = excerpt(`${email.from ?? 'Mail'}: ${email.subject || '(no subject)'}`, 200);
    return { key: email.id, summary, payload: { ...email, body } };
  });
}
