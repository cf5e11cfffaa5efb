import { and, eq } from 'drizzle-orm';
import pLimit from 'p-limit';
import { getProfile } from '@/lib/platform/auth/profile';
import { AppError } from '@/lib/platform/errors';
import { findAgent } from '../agents/agents';
import { standingEffects } from '../conversations/tree';
import type { Core } from '../core';
import { mainRunId, type Payloads } from '../journal/events';
import { events } from '../journal/schema';
import {
  attachmentNote,
  contextNote,
  dataNote,
  unattendedNote,
  groundRules,
  personalSection,
  standingNote,
  subagentSection,
} from '../prompts/sections';
import type { Tool } from '../tools/tool';
import { assembleToolset } from '../tools/toolset';
import type { HeldTurn } from '../turns/held-turn';
import { delegate } from './delegate';
import { limits } from './limits';
import { loopTools } from './offered-tools';
import { gatherForRun } from './run-start';
import { pathOf, type TurnScope } from './scope';

/** Gathers what the turn needs and, unless it is resuming, journals its start. Safe to repeat. */
export async function prepareTurn(core: Core, held: HeldTurn): Promise<TurnScope> {
  const { row, journal } = held;
  const profile = await getProfile(core.db, row);
  if (!profile.active) throw new AppError('forbidden', 'This account has been deactivated.');
  const actor = { tenantId: row.tenantId, userId: row.userId, role: profile.role };
  const open = Object.values(journal.turn.calls).filter((call) => !call.result);
  const [tree, toolset, subagents, { fallback }] = await Promise.all([
    row.position > 1 ? core.trees(row, row.conversationId) : {},
    assembleToolset(core, actor, [...new Set(open.map((call) => call.name))]),
    core.subagents.list(row.tenantId),
    core.models.roles(row.tenantId),
  ]);
  const parent = row.parentTurnId ? { turnId: row.parentTurnId, seq: row.parentSeq } : null;
  const { temporary } = journal.turn.accepted;
  const categories = toolset.categories.filter(({ remembers }) => !(remembers && temporary));
  const scope: TurnScope = {
    core,
    held,
    actor,
    tree: { ...tree, [row.id]: { turn: journal.turn, parent, sealed: false } },
    toolset: { ...toolset, categories },
    subagents,
    fallback,
    limit: pLimit(limits.parallelWork),
    inOrder: pLimit(1),
  };
  if (!journal.turn.started) {
    const { agent_id: agent, model } = journal.turn.accepted;
    const asked = pathOf(scope).findLast(({ turn }) => turn.accepted.message !== null);
    const run = {
      runId: mainRunId,
      agent,
      model,
      subagent: null,
      input: asked?.turn.accepted.message ?? '',
    };
    const { sections, recalled } = journal.turn.accepted.undoes
      ? { sections: [], recalled: [] }
      : await gatherForRun(scope, run);
    const payload = await describeStart(scope, sections, profile.instructions);
    held.signal.throwIfAborted();
    journal.append({ run_id: mainRunId, type: 'turn_started', payload });
    for (const event of recalled) journal.append(event);
  }
  return scope;
}

/** A delegated category's tools are left out: they reach only their subagent. */
export function executorTools({ held, toolset, subagents }: TurnScope): Tool[] {
  // An undo may need one, and has no model that could call any other.
  if (held.journal.turn.accepted.undoes) return toolset.categories.flatMap(({ tools }) => tools);
  const own = toolset.categories.flatMap(({ delegated, tools }) => (delegated ? [] : tools));
  return [...(subagents.length > 0 ? [delegate] : []), ...own, ...loopTools];
}

async function describeStart(
  scope: TurnScope,
  sections: string[],
  personal: string,
): Promise<Payloads['turn_started']> {
  const { core, held, tree, toolset, subagents } = scope;
  const { accepted } = held.journal.turn;
  const agent = findAgent(accepted.agent_id);
  const path = pathOf(scope);

  const seed = path[0]?.turn.accepted.seed ?? [];
  const seeded = seed.flatMap(({ role, content }) => (role === 'system' ? content : []));
  const instructions = [personal, ...seeded].join('\n').trim();
  const shared = [agent.instructions, groundRules, ...sections];
  if (subagents.length > 0) shared.push(subagentSection(subagents));
  const system = await Promise.all([
    ...shared.map((text) => core.blobs.put({ tenantId: held.row.tenantId }, text)),
    ...(instructions ? [core.blobs.put(held.row, personalSection(instructions))] : []),
  ]);

  const told = new Set(
    path.flatMap(({ turn }) => turn.started?.standing ?? []).map((one) => one.call_id),
  );
  const standing = standingEffects(tree, path).filter((effect) => !told.has(effect.call_id));
  const notes = [
    ...toolset.notices,
    ...(standing.length > 0 ? [standingNote(standing)] : []),
    ...(accepted.attachments?.length ? [attachmentNote(accepted.attachments)] : []),
    ...(accepted.started_by ? [unattendedNote(accepted.started_by)] : []),
    ...(accepted.data ? [dataNote(accepted.data)] : []),
  ];
  return {
    parent: await parentPosition(scope),
    standing,
    notices: toolset.notices,
    run: {
      agent: agent.id,
      version: agent.version,
      color: null,
      model: accepted.model,
      system,
      tools: null,
      context: contextNote(new Date(), accepted.timezone, notes),
      sees_conversation: true,
      max_steps: core.config.maxSteps,
    },
  };
}

async function parentPosition({
  core,
  held,
  tree,
}: TurnScope): Promise<Payloads['turn_started']['parent']> {
  const { parentTurnId, parentSeq } = held.row;
  const seq = parentSeq ?? tree[parentTurnId ?? '']?.turn.ended?.seq;
  if (!parentTurnId || !seq) return null;
  const [event] = await core.db
    .select({ hash: events.hash })
    .from(events)
    .where(and(eq(events.turnId, parentTurnId), eq(events.seq, seq)));
  return event ? { turn_id: parentTurnId, seq, hash: event.hash } : null;
}
