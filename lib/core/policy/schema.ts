import { pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';

/** A user's "always allow" for one tool. */
export const standingApprovals = pgTable(
  'standing_approvals',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    tool: text().notNull(),
    /** Of the tool as the user allowed it. Once it differs, the tool asks again. */
    fingerprint: text().notNull(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.userId, table.tool] })],
);
