import { boolean, foreignKey, integer, json, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import { kindNames } from './views';

export interface Draft {
  text: string;
  /** The version that was in force when it was started. */
  base: string | null;
  by: string;
  at: string;
}

const identity = {
  tenantId: text()
    .notNull()
    .references(() => tenants.id),
  kind: text({ enum: kindNames }).notNull(),
  name: text().notNull(),
};

/** A row outlives a delete, so that no revision or version number ever means two things. */
export const definitions = pgTable(
  'definitions',
  {
    ...identity,
    revision: integer().notNull().default(0),
    /** The highest version number. */
    latest: integer().notNull().default(0),
    /** Null leaves the file of this name in force, if there is one. */
    published: integer(),
    /** The digest that its file had at the last publish. */
    fileVersion: text(),
    draft: json().$type<Draft>(),
    disabled: boolean().notNull().default(false),
    changedBy: text().notNull(),
    changedAt: instant().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.tenantId, table.kind, table.name] })],
);

export type DefinitionRow = typeof definitions.$inferSelect;

/** Never changed, and never deleted. */
export const definitionVersions = pgTable(
  'definition_versions',
  {
    ...identity,
    number: integer().notNull(),
    text: text().notNull(),
    note: text().notNull(),
    publishedBy: text().notNull(),
    publishedAt: instant().notNull().defaultNow(),
  },
  (table) => [
    primaryKey({ columns: [table.tenantId, table.kind, table.name, table.number] }),
    foreignKey({
      name: 'definition_versions_definition_fk',
      columns: [table.tenantId, table.kind, table.name],
      foreignColumns: [definitions.tenantId, definitions.kind, definitions.name],
    }),
  ],
);
