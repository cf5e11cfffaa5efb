import { and, asc, eq, or, type SQL } from 'drizzle-orm';
import { type Actor, hasRole } from '@/lib/platform/auth/actor';
import type { Queryable } from '@/lib/platform/db/database';
import { AppError, notFound } from '@/lib/platform/errors';
import { mcpServers, type Server } from './schema';

/** The audience of what the whole tenant shares. No user has this id. */
export const everyone = '';

/** Whose listing the actor gets: their own, wherever they have credentials of their own. */
export function audienceOf(server: Server, actor: Actor): string {
  const isShared =
    server.scope === 'tenant' && server.auth !== 'oauth' && server.secretNames.length === 0;
  return isShared ? everyone : actor.userId;
}

/** Commands, private addresses and trusted hints. An admin's own server loses them with the role. */
export function isPrivileged(server: Pick<Server, 'scope'>, actor: Actor): boolean {
  return server.scope === 'tenant' || hasRole(actor, 'admin');
}

export function mayManage(server: Server, actor: Actor): boolean {
  return server.scope === 'tenant' ? hasRole(actor, 'admin') : server.userId === actor.userId;
}

/** Where a user sees the server, and signs in to it. */
export function serverPage({ name }: Server): string {
  return `/connections#mcp-${name}`;
}

function visibleTo(actor: Actor): SQL | undefined {
  const isOwn = eq(mcpServers.userId, actor.userId);
  return and(eq(mcpServers.tenantId, actor.tenantId), or(eq(mcpServers.scope, 'tenant'), isOwn));
}

/** The tenant's servers and the actor's own. */
export function listServers(db: Queryable, actor: Actor): Promise<Server[]> {
  return db
    .select()
    .from(mcpServers)
    .where(visibleTo(actor))
    .orderBy(asc(mcpServers.name), asc(mcpServers.scope));
}

export async function getServer(db: Queryable, actor: Actor, id: string): Promise<Server> {
  const [server] = await db
    .select()
    .from(mcpServers)
    .where(and(visibleTo(actor), eq(mcpServers.id, id)));
  if (!server) throw notFound('That MCP server');
  return server;
}

export async function getManagedServer(db: Queryable, actor: Actor, id: string): Promise<Server> {
  const server = await getServer(db, actor, id);
  if (mayManage(server, actor)) return server;
  throw new AppError('forbidden', 'Only an admin can change a server that is for everyone.');
}
