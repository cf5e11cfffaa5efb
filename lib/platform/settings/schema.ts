import { pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '../auth/schema';

export const tenantSettings = pgTable(
  'tenant_settings',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    name: text().notNull(),
    encryptedValue: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.name] })],
);
