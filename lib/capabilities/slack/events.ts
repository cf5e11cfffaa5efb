import { z } from 'zod';
import type { Sighting } from '../acts/echoes';
import { markupOf, type Posted, postedSchema } from './messages';
import { markerOf } from './text';

const word = z.string().max(200).optional().catch(undefined);
/** Some events give an id, and others the whole object. */
const reference = z
  .union([
    z
      .string()
      .max(200)
      .transform((id) => ({ id, name: undefined })),
    z.object({ id: word, name: word }),
  ])
  .optional()
  .catch(undefined);
const posted = postedSchema.optional().catch(undefined);

export const eventSchema = z.looseObject({
  type: z.string().max(100),
  subtype: word,
  user: reference,
  user_id: word,
  inviter: word,
  channel: reference,
  channel_id: word,
  channel_type: word,
  file_id: word,
  deleted_ts: word,
  reaction: word,
  item: z.object({ channel: word, ts: word, message: posted }).optional().catch(undefined),
  message: posted,
  previous_message: posted,
});
type SlackEvent = z.infer<typeof eventSchema>;

/** What events of every type say, each in its own place. */
export interface Facts {
  channel: string | undefined;
  user: string | undefined;
  ts: string | undefined;
  message: Posted | undefined;
  files: string[];
  isPrivate: boolean;
  /** Slack's own upkeep of a message, such as an unfurl or a new count of replies. */
  isBookkeeping: boolean;
}

export function factsOf(event: SlackEvent): Facts {
  const { item, subtype, previous_message: previous } = event;
  const message = event.message ?? item?.message ?? postedSchema.safeParse(event).data;
  const channel = event.channel?.id ?? event.channel_id ?? item?.channel;
  const written = (one: Posted | undefined): string | undefined =>
    one && markupOf({ ...one, attachments: [] });
  const isUnchanged = subtype === 'message_changed' && written(message) === written(previous);
  return {
    channel,
    user: event.user?.id ?? event.user_id ?? event.message?.user,
    ts: event.deleted_ts ?? item?.ts ?? message?.ts,
    message,
    files: event.file_id ? [event.file_id] : (message?.files ?? []).map(({ id }) => id),
    isPrivate: /^(im|mpim|group|G)$/.test(event.channel_type ?? '') || /^[DG]/.test(channel ?? ''),
    isBookkeeping: isUnchanged || subtype === 'message_replied',
  };
}

/** The subjects here are those that the tools give as their `echoes`. */
export function sightingOf(event: SlackEvent, facts: Facts, at: Date): Sighting {
  const { channel, user, ts, message, files } = facts;
  const kind = (event.subtype ?? event.type).replace(/^group_/, 'channel_');
  // A pin or a reaction is someone's own doing, whoever wrote the message that it is on.
  const isAboutItem = event.item !== undefined;
  // Deleting a message that has replies leaves a tombstone, which Slack reports as a change.
  const isTombstone = message?.user === 'USLACKBOT' && kind === 'message_changed';
  const hasActor = kind !== 'message_changed' && kind !== 'message_deleted';
  return {
    service: 'slack',
    subjects: [
      `${kind} ${channel}`,
      `${kind} ${event.channel?.name}`,
      `${isTombstone ? 'message_deleted' : kind} ${channel} ${ts}`,
      `${kind} ${channel} ${user}`,
      `${kind} new ${user}`,
      ...(isAboutItem ? [] : files.map((id) => `file ${id}`)),
    ],
    markers: isAboutItem ? [] : [markerOf(message?.blocks) ?? []].flat(),
    accountId: hasActor ? event.inviter || user : undefined,
    at,
  };
}
