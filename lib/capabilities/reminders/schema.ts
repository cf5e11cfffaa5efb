import { bigint, boolean, index, json, pgTable, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import type { Schedule } from '@/lib/platform/schedule/schedule';

export const reminders = pgTable(
  'reminders',
  {
    id: text().primaryKey(),
    position: bigint({ mode: 'number' }).notNull().generatedAlwaysAsIdentity(),
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    title: text().notNull(),
    notes: text(),
    timezone: text().notNull(),
    /** Null for a one-off. */
    schedule: json().$type<Schedule>(),
    /** Null once it is over. The row stays for a while, so that it can still be snoozed. */
    dueAt: instant(),
    snoozed: boolean().notNull().default(false),
    firedAt: instant(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [index().on(table.tenantId, table.userId, table.position)],
);

export type ReminderRow = typeof reminders.$inferSelect;
