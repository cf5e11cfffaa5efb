import { and, eq, sql } from 'drizzle-orm';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import { jcs, sha256 } from '@/lib/platform/crypto/hash';
import type { Queryable } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import type { Core } from '../core';
import type { Tool } from '../tools/tool';
import { fitsPattern } from './match-rules';
import type { Policy } from './rule';
import { standingApprovals } from './schema';
import { readPolicy } from './store';

export interface StandingApproval {
  tool: string;
  /** False once an admin no longer permits it. */
  in_force: boolean;
  created_at: string;
}

export function fingerprintOf({ description, inputSchema, effect, host }: Tool): string {
  return sha256(jcs([description, inputSchema, effect, host ?? null]));
}

export function usersMayAllow(policy: Policy, tool: string): boolean {
  return policy.users_may_allow.some((pattern) => fitsPattern(pattern, tool));
}

export async function isAlwaysAllowed(db: Queryable, owner: Owner, tool: Tool): Promise<boolean> {
  const isSameTool = and(
    eq(standingApprovals.tool, tool.name),
    eq(standingApprovals.fingerprint, fingerprintOf(tool)),
  );
  return (
    (await db.$count(standingApprovals, and(ownedBy(standingApprovals, owner), isSameTool))) > 0
  );
}

export async function allowAlways(
  db: Queryable,
  { tenantId, userId }: Owner,
  tool: string,
  fingerprint: string,
): Promise<void> {
  await db
    .insert(standingApprovals)
    .values({ tenantId, userId, tool, fingerprint })
    .onConflictDoUpdate({
      target: [standingApprovals.tenantId, standingApprovals.userId, standingApprovals.tool],
      set: { fingerprint, createdAt: sql`now()` },
    });
}

export async function listStanding(core: Core, owner: Owner): Promise<StandingApproval[]> {
  const policy = await readPolicy(core, owner.tenantId);
  const rows = await core.db
    .select()
    .from(standingApprovals)
    .where(ownedBy(standingApprovals, owner))
    .orderBy(standingApprovals.tool);
  return rows.map(({ tool, createdAt }) => ({
    tool,
    in_force: usersMayAllow(policy, tool),
    created_at: createdAt.toISOString(),
  }));
}

export async function withdrawStanding(db: Queryable, owner: Owner, tool: string): Promise<void> {
  const removed = await db
    .delete(standingApprovals)
    .where(and(ownedBy(standingApprovals, owner), eq(standingApprovals.tool, tool)))
    .returning({ tool: standingApprovals.tool });
  if (removed.length === 0) throw notFound('That standing approval');
}
