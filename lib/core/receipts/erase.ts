import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, inArray, isNotNull, isNull } from 'drizzle-orm';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Tx } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import { conversations } from '../conversations/schema';
import { unindexConversation } from '../conversations/search';
import type { Core } from '../core';
import { eraseFiles } from '../files/remove';
import { blobs, events } from '../journal/schema';
import { announceMail, stopTurns } from '../turns/mailbox';
import { approvals, mailbox, turns } from '../turns/schema';
import { makeErasure } from './seal';

const queue = 'erase-conversation';
const patienceMs = 5000;
const pollMs = 50;
const retrySeconds = 2;

/**
 * The conversation is gone for its owner as soon as the first transaction commits. Its content
 * is normally gone too when this returns; if a turn is slow to stop, the job finishes the work.
 */
export async function eraseConversation(
  core: Core,
  owner: Owner,
  sessionId: string,
): Promise<void> {
  const { conversationId, stopping } = await core.db.transaction(async (tx) => {
    // The update takes the row's lock, so no turn can be accepted behind the stop.
    const [hidden] = await tx
      .update(conversations)
      .set({ sessionId: null, title: '', pinned: false })
      .where(and(ownedBy(conversations, owner), eq(conversations.sessionId, sessionId)))
      .returning({ id: conversations.id });
    if (!hidden) throw notFound('That session');
    await core.jobs.send(tx, queue, hidden.id, retrySeconds);
    return { conversationId: hidden.id, stopping: await stopTurns(core, tx, hidden.id, 'erased') };
  });
  announceMail(core, stopping);

  const deadline = Date.now() + patienceMs;
  while (!(await purgeIfSealed(core, conversationId)) && Date.now() < deadline) await sleep(pollMs);
}

export function startErasures(core: Core): Promise<void> {
  return core.jobs.work(queue, async (conversationId) => {
    if (await purgeIfSealed(core, conversationId)) return;
    await core.jobs.send(core.db, queue, conversationId, retrySeconds);
  });
}

/** An unsealed turn may still append, and needs the turns before it to do so. */
async function purgeIfSealed(core: Core, conversationId: string): Promise<boolean> {
  const unsealed = and(eq(turns.conversationId, conversationId), isNull(turns.signature));
  if ((await core.db.$count(turns, unsealed)) > 0) return false;
  await core.db.transaction((tx) => purge(core, tx, conversationId));
  return true;
}

async function purge(core: Core, tx: Tx, conversationId: string): Promise<void> {
  const { search, signer, capabilities } = core;
  // The lock keeps the request and the job from both signing. A hook may have set a title since.
  const [deleted] = await tx
    .update(conversations)
    .set({ title: '' })
    .where(and(eq(conversations.id, conversationId), isNull(conversations.sessionId)))
    .returning();
  if (!deleted) return;
  await unindexConversation(search, tx, deleted);
  for (const capability of capabilities) await capability.erase?.(core, tx, deleted);
  await eraseFiles(tx, deleted);

  const remaining = and(
    eq(turns.conversationId, conversationId),
    isNotNull(turns.signature),
    isNull(turns.erasure),
  );
  const turnIds = tx.select({ id: turns.id }).from(turns).where(remaining);
  await tx.update(events).set({ payload: null, salt: null }).where(inArray(events.turnId, turnIds));
  await tx.delete(mailbox).where(inArray(mailbox.turnId, turnIds));
  await tx.delete(approvals).where(inArray(approvals.turnId, turnIds));
  await tx.delete(blobs).where(eq(blobs.conversationId, conversationId));

  const heads = await tx.select({ id: turns.id, head: turns.head }).from(turns).where(remaining);
  for (const { id, head } of heads) {
    const erasure = makeErasure(signer, id, head);
    await tx
      .update(turns)
      .set({ erasure, drafts: null, idempotencyKey: null, requestDigest: null })
      .where(eq(turns.id, id));
  }
}
