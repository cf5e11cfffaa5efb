import { cutText, excerpt } from '@/lib/platform/text';
import type { Caller, Firing } from '../connections/call';
import { gmail } from '../google/api';
import { bodyOf, getMessages, idsOf, readEach, searchOf } from './mailbox';
import { hasLabel, headerOf, type Message, presentMessage, sentHeader } from './message';

const mostMessages = 200;
const bodyCharacters = 8000;

function isFromDocket({ payload }: Message): boolean {
  return [sentHeader, 'X-Docket-Notification'].some(
    (name) => headerOf(payload, name) !== undefined,
  );
}

/** Mail that has arrived since then and matches, oldest first. Sent mail counts only if asked for. */
export async function findNewMail(caller: Caller, query: string, since: Date): Promise<Firing[]> {
  // `after:` counts whole seconds.
  const after = `after:${Math.floor(since.getTime() / 1000) - 1}`;
  const search = searchOf(query.trim() ? `(${query}) ${after}` : after);
  const page = await gmail.read(caller, ({ messages }) =>
    messages.list({ ...search, maxResults: mostMessages }),
  );
  const wantsSent = /(^|[\s({])((in|is|label):sent|from:me)(?![^\s)}])/i.test(query);
  const found = (await getMessages(caller, idsOf(page.messages), 'full'))
    .filter((message) => Number(message.internalDate) >= since.getTime())
    .filter((message) => !isFromDocket(message) && !hasLabel(message, 'DRAFT'))
    .filter((message) => wantsSent || !hasLabel(message, 'SENT') || hasLabel(message, 'INBOX'));

  return readEach(found.toReversed(), async (message) => {
    const email = presentMessage(message, 'UTC');
    const body = cutText(await bodyOf(caller, message), bodyCharacters);
    const summary = excerpt(`${email.from ?? 'Mail'}: ${email.subject || '(no subject)'}`, 200);
    return { key: email.id, summary, payload: { ...email, body } };
  });
}
