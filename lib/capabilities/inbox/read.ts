import { and, desc, eq, isNull, lt, ne, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { approvals } from '@/lib/core/turns/schema';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Queryable } from '@/lib/platform/db/database';
import { type Page, pageQuerySchema, readCursor, toPage } from '@/lib/platform/http/pagination';
import { type InboxItem, kinds } from './notification';
import { type NotificationRow, notifications } from './schema';

/** An approval's notification counts only until the approval is decided. */
export const isCurrent = sql`(${notifications.kind} <> 'approval' or exists (
  select from ${approvals}
  where ${approvals.id} = ${notifications.subjectId} and ${approvals.decidedAt} is null))`;

/** Approvals have a list of their own, which shows them whole. */
export function listedFor(owner: Owner): SQL | undefined {
  return and(
    ownedBy(notifications, owner),
    ne(notifications.kind, 'approval'),
    isNull(notifications.dismissedAt),
  );
}

export function presentItem(row: NotificationRow): InboxItem {
  return {
    id: row.id,
    kind: row.kind,
    title: row.title,
    body: row.body,
    href: row.href,
    subject_id: row.subjectId,
    read: row.readAt !== null,
    created_at: row.createdAt.toISOString(),
  };
}

export const inboxQuerySchema = pageQuerySchema.extend({
  status: z.enum(['all', 'unread']).default('all'),
  kind: z.enum(kinds).exclude(['approval']).optional(),
});

export async function listInbox(
  db: Queryable,
  owner: Owner,
  query: z.infer<typeof inboxQuerySchema>,
): Promise<Page<InboxItem>> {
  const before = readCursor(query, z.int());
  const rows = await db
    .select()
    .from(notifications)
    .where(
      and(
        listedFor(owner),
        query.status === 'unread' ? isNull(notifications.readAt) : undefined,
        query.kind && eq(notifications.kind, query.kind),
        before === undefined ? undefined : lt(notifications.position, before),
      ),
    )
    .orderBy(desc(notifications.position))
    .limit(query.limit + 1);
  return toPage(rows, query, ({ position }) => position, presentItem);
}
