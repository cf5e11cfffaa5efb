import type { Actor } from '@/lib/platform/auth/actor';
import { AppError, notFound } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import { findTurn } from '../conversations/load';
import { undoAttempts } from '../conversations/tree';
import type { Core } from '../core';
import { hasEnded, summaryOf } from '../journal/state';
import { acceptTurn } from './accept';

/**
 * Starts a turn that makes the call which takes another back. No model takes part. Asking again
 * gives the same turn, unless that one certainly changed nothing.
 */
export async function undoCall(
  core: Core,
  actor: Actor,
  turnId: string,
  callId: string,
): Promise<string> {
  const { row } = await findTurn(core.db, actor, turnId);
  const tree = await core.trees(actor, row.conversationId);
  const turn = tree[turnId]?.turn;
  const call = turn && Object.hasOwn(turn.calls, callId) ? turn.calls[callId] : undefined;
  if (!turn || !call) throw notFound('That call');
  const { undo } = call;
  if (!undo) throw new AppError('conflict', `This call to ${call.name} cannot be undone.`);

  const { standing, failures } = undoAttempts(tree, callId);
  if (standing) return standing.id;
  // A new turn would deny whatever the chat is waiting to have approved.
  const busy = Object.values(tree).some((node) => !hasEnded(node.turn.status));
  const key = `undo:${callId}:${failures}`;
  return acceptTurn(core, actor, { key, digest: 'undo' }, async () => {
    if (busy) throw new AppError('conflict', 'Undo this once the chat has finished its answer.');
    const { session_id, agent_id, model, timezone } = turn.accepted;
    return {
      input: {
        session_id,
        agent_id,
        model,
        timezone,
        trigger: 'undo',
        message: `Undo: ${excerpt(summaryOf(call), 300)}`,
        seed: [],
        undoes: { turn_id: turnId, call_id: callId, name: undo.name, input: undo.input },
      },
    };
  });
}
