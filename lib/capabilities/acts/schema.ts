import { index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { hexBytes, instant } from '@/lib/platform/db/columns';

/** The webhook events that Docket's own writes are about to cause. */
export const echoes = pgTable(
  'echoes',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    /** Of the service and the event's subject, so that the row tells nothing of a chat. */
    digest: hexBytes().notNull(),
    callId: text().notNull(),
    /** The provider's id for the user who acts. */
    accountId: text().notNull(),
    since: instant().notNull(),
    until: instant().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.tenantId, table.digest, table.callId] }),
    index().on(table.until),
  ],
);
