import { and, asc, desc, eq, isNotNull, isNull, lt, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Queryable } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import { type Page, pageQuerySchema, readCursor, toPage } from '@/lib/platform/http/pagination';
import type { Reminder } from './reminder';
import { type ReminderRow, reminders } from './schema';

export function isReminder(owner: Owner, id: string): SQL | undefined {
  return and(ownedBy(reminders, owner), eq(reminders.id, id));
}

export function theReminder([row]: ReminderRow[]): Reminder {
  if (!row) throw notFound('That reminder');
  return present(row);
}

function present(row: ReminderRow): Reminder {
  return {
    id: row.id,
    title: row.title,
    notes: row.notes,
    timezone: row.timezone,
    repeat: row.schedule,
    next_at: row.dueAt?.toISOString() ?? null,
    snoozed: row.snoozed,
    last_fired_at: row.firedAt?.toISOString() ?? null,
    created_at: row.createdAt.toISOString(),
  };
}

export async function getReminder(db: Queryable, owner: Owner, id: string): Promise<Reminder> {
  return theReminder(await db.select().from(reminders).where(isReminder(owner, id)));
}

/** All of them, soonest first. */
export async function upcomingReminders(db: Queryable, owner: Owner): Promise<Reminder[]> {
  const rows = await db
    .select()
    .from(reminders)
    .where(and(ownedBy(reminders, owner), isNotNull(reminders.dueAt)))
    .orderBy(asc(reminders.dueAt), asc(reminders.position));
  return rows.map(present);
}

/** The latest that are over, which "snooze that" may mean. */
export async function latelyFired(db: Queryable, owner: Owner, limit: number): Promise<Reminder[]> {
  const rows = await db
    .select()
    .from(reminders)
    .where(and(ownedBy(reminders, owner), isNull(reminders.dueAt)))
    .orderBy(desc(reminders.firedAt))
    .limit(limit);
  return rows.map(present);
}

export const reminderQuerySchema = pageQuerySchema.extend({
  status: z.enum(['upcoming', 'done', 'all']).default('all'),
});

export async function pageReminders(
  db: Queryable,
  owner: Owner,
  query: z.infer<typeof reminderQuerySchema>,
): Promise<Page<Reminder>> {
  const before = readCursor(query, z.int());
  const statuses = { upcoming: isNotNull(reminders.dueAt), done: isNull(reminders.dueAt) };
  const rows = await db
    .select()
    .from(reminders)
    .where(
      and(
        ownedBy(reminders, owner),
        query.status === 'all' ? undefined : statuses[query.status],
        before === undefined ? undefined : lt(reminders.position, before),
      ),
    )
    .orderBy(desc(reminders.position))
    .limit(query.limit + 1);
  return toPage(rows, query, ({ position }) => position, present);
}
