import type { gmail_v1 } from '@googleapis/gmail';
import pLimit from 'p-limit';
import { ToolError } from '@/lib/core/tools/tool';
import type { Caller } from '../connections/call';
import { gmail } from '../google/api';
import { type Message, type Part, textOf } from './message';

type Format = 'minimal' | 'metadata' | 'full' | 'raw';
export type Label = gmail_v1.Schema$Label & { id: string; name: string };

export const source = 'an email';

/** Gmail answers 429 to a mailbox with many requests at once. */
const requestsAtOnce = 5;
const labelsInError = 40;

/** Reads each, and leaves out what has been deleted since it was listed. */
export async function readEach<Item, Result>(
  items: Item[],
  read: (item: Item) => Promise<Result | undefined>,
): Promise<Result[]> {
  const limit = pLimit(requestsAtOnce);
  const results = await limit.map(items, read).finally(() => limit.clearQueue());
  return results.filter((result) => result !== undefined);
}

export function idsOf(items: { id?: string | null }[] = []): string[] {
  return items.flatMap(({ id }) => id ?? []);
}

export function getMessage(caller: Caller, id: string, format: Format): Promise<Message> {
  return gmail.read(caller, ({ messages }) => messages.get({ id, format }));
}

export function getMessages(caller: Caller, ids: string[], format: Format): Promise<Message[]> {
  return readEach(ids, (id) => gmail.find(caller, ({ messages }) => messages.get({ id, format })));
}

/** Oldest first, drafts included. */
export async function getThread(caller: Caller, id: string, format: Format): Promise<Message[]> {
  return (await gmail.read(caller, ({ threads }) => threads.get({ id, format }))).messages ?? [];
}

/** Gmail leaves spam and trash out of a list unless it is told not to. */
export function searchOf(query: string | undefined): { q?: string; includeSpamTrash?: boolean } {
  const isWide = /(^|[\s({])(in|is|label):(spam|trash|anywhere)\b/i.test(query ?? '');
  return { q: query, includeSpamTrash: isWide || undefined };
}

/** Newest first, over as many pages as it takes to reach `most`. */
export async function listIds(
  caller: Caller,
  query: string,
  most: number,
): Promise<{ ids: string[]; hasMore: boolean }> {
  const ids: string[] = [];
  let pageToken: string | undefined;
  do {
    const wanted = { ...searchOf(query), maxResults: 500, pageToken };
    const page = await gmail.read(caller, ({ messages }) => messages.list(wanted));
    ids.push(...idsOf(page.messages));
    pageToken = page.nextPageToken ?? undefined;
  } while (pageToken && ids.length < most);
  return { ids, hasMore: pageToken !== undefined };
}

/** Large bodies, like attachments, are fetched apart. */
export async function bytesOf(caller: Caller, message: Message, { body }: Part): Promise<Buffer> {
  const where = { messageId: message.id ?? '', id: body?.attachmentId ?? '' };
  const held = where.id
    ? await gmail.read(caller, ({ messages }) => messages.attachments.get(where))
    : body;
  return Buffer.from(held?.data ?? '', 'base64url');
}

export function bodyOf(caller: Caller, message: Message): Promise<string> {
  return textOf(message.payload ?? {}, (part) => bytesOf(caller, message, part));
}

export interface Labels {
  all: Label[];
  /** By its name, in any case, or by its id. */
  find(name: string): Label | undefined;
  get(name: string): Label;
  namesOf(ids: string[] | null | undefined): string[];
}

export async function readLabels(caller: Caller): Promise<Labels> {
  const { labels = [] } = await gmail.read(caller, (users) => users.labels.list());
  const all = labels.map((label) => ({ ...label, id: label.id ?? '', name: label.name ?? '' }));
  const find = (name: string): Label | undefined =>
    all.find(({ id }) => id === name) ??
    all.find((label) => label.name.toLowerCase() === name.toLowerCase());
  return {
    all,
    find,
    get(name) {
      const label = find(name);
      if (label) return label;
      const own = all.filter(({ type }) => type === 'user').slice(0, labelsInError);
      const known = own.length > 0 ? ` There are: ${own.map((one) => one.name).join(', ')}.` : '';
      throw new ToolError(`There is no label “${name}”. gmail_create_label makes one.${known}`);
    },
    namesOf: (ids) => (ids ?? []).map((id) => find(id)?.name ?? id),
  };
}
