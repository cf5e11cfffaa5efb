import { and, gt, sql } from 'drizzle-orm';
import type { Actor } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Tx } from '@/lib/platform/db/database';
import { AppError } from '@/lib/platform/errors';
import type { Core } from '../core';
import { turns } from './schema';

/** Refuses a turn that is over a limit, in the transaction that would accept it. */
export async function admitTurn(
  { config: { rateLimit } }: Core,
  tx: Tx,
  actor: Actor,
): Promise<void> {
  if (rateLimit === 'off') return;
  // Without the lock, a burst of requests would each count none of the others.
  await tx.execute(
    sql`select pg_advisory_xact_lock(hashtext(${actor.tenantId}), hashtext(${actor.userId}))`,
  );
  const [recent] = await tx
    .select({
      count: sql<number>`count(*)::int`,
      wait: sql<number>`ceil(60 - extract(epoch from now() - min(${turns.createdAt})))::int`,
    })
    .from(turns)
    .where(and(ownedBy(turns, actor), gt(turns.createdAt, sql`now() - interval '1 minute'`)));
  if (!recent || recent.count < rateLimit) return;
  const retryAfterSeconds = Math.max(1, recent.wait);
  const message = `The limit is ${rateLimit} turns a minute. Try again in ${retryAfterSeconds} s.`;
  throw new AppError('rate_limited', message, { retryAfterSeconds });
}
