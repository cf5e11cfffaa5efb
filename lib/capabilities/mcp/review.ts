import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Core } from '@/lib/core/core';
import type { Actor } from '@/lib/platform/auth/actor';
import type { Queryable, Tx } from '@/lib/platform/db/database';
import { AppError, notFound } from '@/lib/platform/errors';
import { notify } from '../inbox/notify';
import { diffOf } from '../knowledge/wiki/diff';
import { holderOf } from './catalog';
import type { Hub } from './hub';
import { isChanged, type Rule } from './rules';
import {
  type Definition,
  type ListedTool,
  mcpListings,
  mcpServers,
  mcpTools,
  type Server,
} from './schema';
import { getManagedServer, serverPage } from './servers';
import type { ToolRule } from './settings';

const maxKnownTools = 5000;
/** A server may describe a tool differently to each account, so several versions can stand. */
const maxVersions = 50;

/** A tool that is no longer what was accepted. */
export interface Change {
  tool: string;
  /** Accepting names it, so that what is accepted is what was shown. */
  fingerprint: string;
  diff: string;
}

function named(server: Server, names: string[]): SQL | undefined {
  return and(eq(mcpTools.serverId, server.id), inArray(mcpTools.name, names));
}

function definitionOf({ title, description, readOnly, schema }: Definition): Definition {
  return { title, description, readOnly, schema };
}

export async function rulesOf(
  db: Queryable,
  server: Server,
): Promise<Map<string, Rule & { announced: boolean }>> {
  const { name, enabled, approval, fingerprints, announced } = mcpTools;
  const rows = await db
    .select({ name, enabled, approval, fingerprints, announced })
    .from(mcpTools)
    .where(eq(mcpTools.serverId, server.id));
  return new Map(rows.map((row) => [row.name, row]));
}

export async function listedTools(
  db: Queryable,
  server: Server,
  audience: string,
): Promise<ListedTool[]> {
  const { tools, serverId, userId, epoch } = mcpListings;
  const [row] = await db
    .select({ tools })
    .from(mcpListings)
    .where(and(eq(serverId, server.id), eq(userId, audience), eq(epoch, server.epoch)));
  return row?.tools ?? [];
}

/** Learns the tools that are new, and tells whoever attached the server, once, of changed ones. */
export async function noteTools(
  core: Core,
  tx: Tx,
  server: Server,
  listed: ListedTool[],
): Promise<void> {
  const rules = await rulesOf(tx, server);
  const tools = listed.filter(({ problem }) => problem === null);
  const fresh = tools.filter(({ name }) => !rules.has(name));
  if (rules.size + fresh.length > maxKnownTools) {
    throw new Error(`It has listed over ${maxKnownTools} different tools. Attach it again`);
  }
  const rows = fresh.map((tool) => ({
    serverId: server.id,
    name: tool.name,
    accepted: definitionOf(tool),
    fingerprints: [tool.fingerprint],
  }));
  if (rows.length > 0) await tx.insert(mcpTools).values(rows);

  for (const announced of [false, true]) {
    const names = tools
      .filter((tool) => isChanged(tool, rules.get(tool.name)) === announced)
      .filter(({ name }) => rules.get(name)?.announced === !announced)
      .map(({ name }) => name);
    if (names.length === 0) continue;
    await tx.update(mcpTools).set({ announced }).where(named(server, names));
    if (announced) await announce(core, tx, server, names);
  }
}

function announce(core: Core, tx: Tx, server: Server, names: string[]): Promise<void> {
  const what = names.length === 1 ? 'a tool' : `${names.length} tools`;
  return notify(core, tx, server, {
    kind: 'tool',
    title: `The MCP server ${server.name} changed ${what}`,
    body: `Until you accept the change, every call asks first: ${names.join(', ')}.`,
    href: server.scope === 'tenant' ? `/admin/mcp#mcp-${server.name}` : serverPage(server),
  });
}

/** Every version that some user is being offered, and that has not been accepted. */
async function changedTools(db: Queryable, server: Server): Promise<ListedTool[]> {
  const rules = await rulesOf(db, server);
  const listings = await db
    .selectDistinctOn([mcpListings.digest], { tools: mcpListings.tools })
    .from(mcpListings)
    .where(eq(mcpListings.serverId, server.id));
  const changed = listings
    .flatMap(({ tools }) => tools)
    .filter((tool) => isChanged(tool, rules.get(tool.name)));
  return [...new Map(changed.map((tool) => [tool.name + tool.fingerprint, tool])).values()];
}

export async function changesOf(db: Queryable, server: Server): Promise<Change[]> {
  const changed = await changedTools(db, server);
  if (changed.length === 0) return [];
  const names = changed.map(({ name }) => name);
  const rows = await db.select().from(mcpTools).where(named(server, names));
  const before = new Map(rows.map(({ name, accepted }) => [name, textOf(accepted)]));
  return changed.map((tool) => ({
    tool: tool.name,
    fingerprint: tool.fingerprint,
    diff: diffOf(before.get(tool.name) ?? '', textOf(tool)),
  }));
}

/** Characters that a model reads and a person cannot see are written out. */
function textOf({ title, description, readOnly, schema }: Definition): string {
  const lines = [
    ...(title ? [`Title: ${title}`] : []),
    description,
    `Read-only: ${readOnly ? 'yes' : 'no'}`,
    `Arguments: ${JSON.stringify(schema, null, 2)}`,
  ];
  return lines
    .join('\n')
    .replaceAll(
      /\p{Default_Ignorable_Code_Point}|[^\P{Cc}\n\t]/gu,
      (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
    );
}

async function revise(
  { core, catalog }: Hub,
  actor: Actor,
  id: string,
  work: (tx: Tx, server: Server) => Promise<void>,
): Promise<void> {
  const server = await getManagedServer(core.db, actor, id);
  await core.db.transaction(async (tx) => {
    const revision = sql`${mcpServers.revision} + 1`;
    await tx.update(mcpServers).set({ revision }).where(eq(mcpServers.id, server.id));
    await work(tx, server);
  });
  catalog.changed(holderOf(server));
}

export function setToolRule(
  hub: Hub,
  actor: Actor,
  { id, item }: { id: string; item: string },
  rule: ToolRule,
): Promise<void> {
  return revise(hub, actor, id, async (tx, server) => {
    const set = await tx
      .update(mcpTools)
      .set({ ...rule, name: item })
      .where(named(server, [item]))
      .returning({ name: mcpTools.name });
    if (set.length === 0) throw notFound('That tool');
  });
}

export function acceptChanges(
  hub: Hub,
  actor: Actor,
  id: string,
  accepted: Omit<Change, 'diff'>[],
): Promise<void> {
  return revise(hub, actor, id, async (tx, server) => {
    const changed = await changedTools(tx, server);
    const rules = await rulesOf(tx, server);
    for (const { tool: name, fingerprint } of accepted) {
      const rule = rules.get(name);
      if (!rule) throw notFound(`The tool ${name}`);
      if (rule.fingerprints.includes(fingerprint)) continue;
      const tool = changed.find((one) => one.name === name && one.fingerprint === fingerprint);
      if (!tool) throw new AppError('conflict', `${name} has changed again. Look at it once more.`);
      rule.fingerprints = [fingerprint, ...rule.fingerprints].slice(0, maxVersions);
      await tx
        .update(mcpTools)
        .set({ accepted: definitionOf(tool), fingerprints: rule.fingerprints, announced: false })
        .where(named(server, [name]));
    }
  });
}
