import { integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import { providerIds } from './names';

export const connections = pgTable(
  'connections',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    provider: text({ enum: providerIds }).notNull(),
    method: text({ enum: ['oauth', 'token'] }).notNull(),
    account: text().notNull(),
    accountId: text().notNull(),
    /** Null where the provider does not say, as for GitHub's fine-grained tokens. */
    scopes: json().$type<string[]>(),
    /** The addresses that the tokens were issued for. They are sent nowhere else. */
    site: text().notNull(),
    encryptedTokens: text().notNull(),
    expiresAt: instant(),
    /** Counts changes of the tokens, so that a slow process cannot undo a newer one's work. */
    generation: integer().notNull().default(0),
    /** Until then, one process is refreshing the tokens, and the others wait for it. */
    refreshingUntil: instant(),
    /** Why the provider no longer accepts it. */
    lapse: text(),
    /** What the last check found wrong, short of that. */
    problems: json().$type<string[]>().notNull().default([]),
    connectedAt: instant().notNull().defaultNow(),
    checkedAt: instant().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.userId, table.provider] })],
);

export type ConnectionRow = typeof connections.$inferSelect;

export const userSecrets = pgTable(
  'user_secrets',
  {
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    name: text().notNull(),
    encryptedValue: text().notNull(),
    updatedAt: instant().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.userId, table.name] })],
);

/** Sign-ins at a provider that have begun, and not come back yet. */
export const oauthStates = pgTable('oauth_states', {
  stateHash: text().primaryKey(),
  tenantId: text()
    .notNull()
    .references(() => tenants.id),
  userId: text().notNull(),
  purpose: text().notNull(),
  encryptedData: text().notNull(),
  expiresAt: instant().notNull(),
});
