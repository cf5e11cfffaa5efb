import { bigint, index, integer, pgTable, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import { sides, ticketPriorities, ticketStatuses } from './ticket';

export const tickets = pgTable(
  'tickets',
  {
    id: text().primaryKey(),
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    /** From 1 in each tenant. */
    number: integer().notNull(),
    subject: text().notNull(),
    status: text({ enum: ticketStatuses }).notNull().default('open'),
    priority: text({ enum: ticketPriorities }).notNull().default('normal'),
    turnId: text(),
    createdAt: instant().notNull().defaultNow(),
    updatedAt: instant().notNull().defaultNow(),
  },
  (table) => [
    uniqueIndex().on(table.tenantId, table.number),
    index().on(table.tenantId, table.userId, table.number),
  ],
);

export type TicketRow = typeof tickets.$inferSelect;

export const ticketMessages = pgTable(
  'ticket_messages',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedAlwaysAsIdentity(),
    ticketId: text()
      .notNull()
      .references(() => tickets.id, { onDelete: 'cascade' }),
    side: text({ enum: sides }).notNull(),
    authorId: text().notNull(),
    text: text().notNull(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [index().on(table.ticketId)],
);
