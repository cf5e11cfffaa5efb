import type { Core } from '@/lib/core/core';
import type { Owner } from '@/lib/platform/auth/actor';
import type { Tx } from '@/lib/platform/db/database';
import { newId } from '@/lib/platform/ids';
import { cleanText, cutText, excerpt } from '@/lib/platform/text';
import { inboxLimits, inboxQueue, type Kind } from './notification';
import { notifications } from './schema';

export interface NewNotification {
  kind: Kind;
  title: string;
  /** Plain text. What is too long is cut. */
  body: string;
  /** A path on this server. */
  href: string;
  /** Deleting that chat deletes the notification. */
  conversationId?: string;
  subjectId?: string;
}

/** Once the transaction commits, it reaches the user's Inbox, browser and, if they chose so, mail. */
export async function notify(
  core: Core,
  tx: Tx,
  { tenantId, userId }: Owner,
  { kind, title, body, href, conversationId, subjectId }: NewNotification,
): Promise<void> {
  const id = newId('notification');
  const text = cleanText(body).trim();
  await tx.insert(notifications).values({
    id,
    tenantId,
    userId,
    kind,
    title: excerpt(cleanText(title), inboxLimits.title),
    body: text.length > inboxLimits.body ? `${cutText(text, inboxLimits.body - 1)}…` : text,
    href,
    conversationId,
    subjectId,
  });
  await core.jobs.send(tx, inboxQueue, id);
}
