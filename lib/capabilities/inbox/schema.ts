import { sql } from 'drizzle-orm';
import { bigint, index, integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import { type Kind, kinds } from './notification';

export const notifications = pgTable(
  'notifications',
  {
    id: text().primaryKey(),
    position: bigint({ mode: 'number' }).notNull().generatedAlwaysAsIdentity(),
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    kind: text({ enum: kinds }).notNull(),
    title: text().notNull(),
    body: text().notNull(),
    href: text().notNull(),
    subjectId: text(),
    conversationId: text(),
    createdAt: instant().notNull().defaultNow(),
    readAt: instant(),
    dismissedAt: instant(),

    /** `sending` is committed before the server gets the mail, and only a refusal undoes it. */
    mail: text({ enum: ['pending', 'skipped', 'sending', 'sent', 'failed', 'unknown'] })
      .notNull()
      .default('pending'),
    /** While it is pending, when to try next. Afterwards, when it was last tried. */
    mailAt: instant().notNull().defaultNow(),
    mailAttempts: integer().notNull().default(0),
    mailError: text(),
  },
  (table) => [
    index().on(table.tenantId, table.userId, table.position),
    index()
      .on(table.conversationId)
      .where(sql`${table.conversationId} is not null`),
    index('notifications_mail_trouble_index')
      .on(table.tenantId, table.mailAt)
      .where(sql`${table.mailError} is not null or ${table.mail} = 'sending'`),
  ],
);

export type NotificationRow = typeof notifications.$inferSelect;

export const mailChoices = pgTable(
  'mail_choices',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    /** What the user wants mailed. */
    kinds: json().$type<Kind[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.userId] })],
);
