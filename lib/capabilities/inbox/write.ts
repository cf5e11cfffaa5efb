import { and, desc, eq, isNull, lte, sql } from 'drizzle-orm';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Queryable } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import type { Platform } from '@/lib/platform/platform';
import { announceChange } from './live';
import { type InboxItem, inboxLimits } from './notification';
import { listedFor, presentItem } from './read';
import { notifications } from './schema';

export async function changeItem(
  { db, bus }: Platform,
  owner: Owner,
  id: string,
  change: 'read' | 'unread' | 'dismissed',
): Promise<InboxItem> {
  const now = sql`now()`;
  const changes = {
    read: { readAt: now },
    unread: { readAt: null },
    dismissed: { dismissedAt: now },
  };
  const [row] = await db
    .update(notifications)
    .set(changes[change])
    .where(and(listedFor(owner), eq(notifications.id, id)))
    .returning();
  if (!row) throw notFound('That notification');
  announceChange(bus, owner);
  return presentItem(row);
}

/** All of them, or those about one reminder or ticket. */
export async function markRead(db: Queryable, owner: Owner, subjectId?: string): Promise<void> {
  const about = subjectId === undefined ? undefined : eq(notifications.subjectId, subjectId);
  await db
    .update(notifications)
    .set({ readAt: sql`now()` })
    .where(and(listedFor(owner), isNull(notifications.readAt), about));
}

export async function dropOldest(db: Queryable, owner: Owner): Promise<void> {
  const firstTooOld = db
    .select({ position: notifications.position })
    .from(notifications)
    .where(ownedBy(notifications, owner))
    .orderBy(desc(notifications.position))
    .offset(inboxLimits.kept)
    .limit(1);
  await db
    .delete(notifications)
    .where(and(ownedBy(notifications, owner), lte(notifications.position, firstTooOld)));
}
