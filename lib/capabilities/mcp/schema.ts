import { sql } from 'drizzle-orm';
import {
  boolean,
  index,
  integer,
  json,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
} from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { instant } from '@/lib/platform/db/columns';
import type { JsonObject } from '@/lib/platform/json';
import { approvals, transports } from './settings';

/** What a server says of a tool. A change to any of it has to be accepted. */
export interface Definition {
  title: string | null;
  description: string;
  readOnly: boolean;
  /** The server's own. */
  schema: JsonObject;
}

/** One of a server's tools, as it was last listed. */
export interface ListedTool extends Definition {
  /** Ours: `SERVER__TOOL`. */
  name: string;
  remoteName: string;
  /** The last two are ours, for a server that has resources. */
  method: 'tools/call' | 'resources/list' | 'resources/read';
  /** Of its definition. */
  fingerprint: string;
  /** Why the tool cannot be used, if it cannot. */
  problem: string | null;
}

export const mcpServers = pgTable(
  'mcp_servers',
  {
    id: text().primaryKey(),
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    /** Who attached it. */
    userId: text().notNull(),
    name: text().notNull(),
    transport: text({ enum: transports }).notNull().default('auto'),
    /** A server has either this or a command. */
    url: text(),
    command: text(),
    cwd: text(),
    auth: text({ enum: ['headers', 'oauth'] })
      .notNull()
      .default('headers'),
    scope: text({ enum: ['user', 'tenant'] }).notNull(),
    approval: text({ enum: approvals }).notNull(),
    trustHints: boolean().notNull(),
    subagentsOnly: boolean().notNull().default(false),
    /** Its headers, arguments, environment and OAuth settings. */
    encryptedCredentials: text(),
    /** The users' secrets that those name. */
    secretNames: json().$type<string[]>().notNull().default([]),
    /** The OAuth client of the last sign-in, which the next one uses again. */
    encryptedClient: text(),
    /** Rises with each change of its settings, or of a rule for one of its tools. */
    revision: integer().notNull().default(1),
    /** Rises with each change of how it is reached. What was learned before no longer counts. */
    epoch: integer().notNull().default(1),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [
    uniqueIndex().on(table.tenantId, table.userId, table.name),
    uniqueIndex()
      .on(table.tenantId, table.name)
      .where(sql`${table.scope} = 'tenant'`),
  ],
);

/** The last answer of a server to one audience: each account may be shown other tools. */
export const mcpListings = pgTable(
  'mcp_listings',
  {
    serverId: text()
      .notNull()
      .references(() => mcpServers.id, { onDelete: 'cascade' }),
    tenantId: text().notNull(),
    /** Empty where the whole tenant reaches the server with the same credentials. */
    userId: text().notNull(),
    epoch: integer().notNull(),
    tools: json().$type<ListedTool[]>().notNull().default([]),
    /** Of the list as the server sent it. Null until it first has. */
    digest: text(),
    /** Why the last contact failed, if it did. */
    problem: text(),
    checkedAt: instant().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.serverId, table.userId] }),
    index().on(table.tenantId, table.userId),
  ],
);

/** Every tool that a server has ever listed, so that one cannot leave and come back as another. */
export const mcpTools = pgTable(
  'mcp_tools',
  {
    serverId: text()
      .notNull()
      .references(() => mcpServers.id, { onDelete: 'cascade' }),
    name: text().notNull(),
    enabled: boolean().notNull().default(true),
    /** In place of the server's. */
    approval: text({ enum: approvals }),
    /** The definition that was first seen or last accepted, which a change is shown against. */
    accepted: json().$type<Definition>().notNull(),
    /** Of each accepted definition, the latest first. */
    fingerprints: json().$type<string[]>().notNull(),
    /** Whoever attached the server has been told of a change, and has not accepted it yet. */
    announced: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.serverId, table.name] })],
);

/** A user's OAuth sign-in to a server. */
export const mcpGrants = pgTable(
  'mcp_grants',
  {
    /** New with each sign-in, which may be to another account. */
    id: text().notNull(),
    serverId: text()
      .notNull()
      .references(() => mcpServers.id, { onDelete: 'cascade' }),
    tenantId: text().notNull(),
    userId: text().notNull(),
    encryptedGrant: text().notNull(),
    /** A little before the access token expires. */
    renewAt: instant(),
    /** Counts refreshes, so that a call can tell whether its token has been replaced. */
    generation: integer().notNull().default(0),
    /** Until then, one process is refreshing the tokens, and the others wait for it. */
    refreshingUntil: instant(),
    lapsed: boolean().notNull().default(false),
    /** Scopes that a call turned out to need. The next sign-in asks for them too. */
    wantedScope: text(),
  },
  (table) => [
    primaryKey({ columns: [table.serverId, table.userId] }),
    index().on(table.tenantId, table.userId),
  ],
);

export type Server = typeof mcpServers.$inferSelect;
export type KnownTool = typeof mcpTools.$inferSelect;
export type GrantRow = typeof mcpGrants.$inferSelect;

/** Without the tool list, which is too large to read for every turn. */
export type Listing = Omit<typeof mcpListings.$inferSelect, 'tools'>;
