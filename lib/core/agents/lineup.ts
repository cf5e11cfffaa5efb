import pLimit from 'p-limit';
import { z } from 'zod';
import { type Actor, hasRole } from '@/lib/platform/auth/actor';
import { AppError } from '@/lib/platform/errors';
import type { Core } from '../core';
import { loadDraft } from '../definitions/draft';
import type { BlobScope } from '../journal/blobs';
import type { Payloads } from '../journal/events';
import { type Subagent, subagentSchema } from '../subagents/types';
import { findAgent } from './access';
import { type Agent, agentSchema, defaultAgentId } from './fields';

/** Who may work in a turn, each at the version that the turn began with. */
export interface Lineup {
  agent: Agent;
  subagents: Subagent[];
  /** In the playground, a subagent that runs in the executor's place. */
  tried: Subagent | null;
}

export function requirePlayground(actor: Actor): void {
  if (hasRole(actor, 'admin')) return;
  throw new AppError('forbidden', 'The playground needs the admin role.');
}

/** As things stand, with all of the tenant's subagents. `subagentsOf` narrows those. */
export async function chooseLineup(
  core: Core,
  actor: Actor,
  { agent_id, playground, undoes }: Payloads['turn_accepted'],
): Promise<Lineup> {
  const { tenantId } = actor;
  if (undoes) {
    // What an agent did can still be taken back once the agent is gone.
    const agent = (await core.agents.list(tenantId)).find(({ id }) => id === agent_id);
    const fallback = agent ?? (await findAgent(core, actor, defaultAgentId));
    return { agent: fallback, subagents: [], tried: null };
  }
  if (playground) requirePlayground(actor);
  if (playground?.kind === 'subagent') {
    const tried = await loadDraft(core, core.subagents, tenantId, playground.name);
    return { agent: await findAgent(core, actor, agent_id), subagents: [], tried };
  }
  const [agent, subagents] = await Promise.all([
    playground
      ? loadDraft(core, core.agents, tenantId, agent_id)
      : findAgent(core, actor, agent_id),
    core.subagents.list(tenantId),
  ]);
  return { agent, subagents, tried: null };
}

const manifestSchema = z.object({
  agent: z.string(),
  subagents: z.array(z.string()),
  tried: z.string().nullable(),
});

/** So that a first turn with a large catalogue leaves connections for everyone else. */
const queriesAtOnce = 4;

/** A catalogue gives the same object until its text changes, so a warm turn hashes none of them. */
const stored = new WeakMap<Core, WeakMap<Agent | Subagent, Map<string, string>>>();

/**
 * Stores the lineup, and gives the one hash that the journal holds. Each definition is a blob, and
 * so is the list of them, so turns share them all, and a publish adds only what it changed.
 */
export async function pinLineup(core: Core, tenantId: string, lineup: Lineup): Promise<string> {
  const known = stored.get(core) ?? new WeakMap<Agent | Subagent, Map<string, string>>();
  stored.set(core, known);
  const limit = pLimit(queriesAtOnce);
  async function put(value: Agent | Subagent): Promise<string> {
    const byTenant = known.get(value) ?? new Map<string, string>();
    const hash =
      byTenant.get(tenantId) ??
      (await limit(() => core.blobs.put({ tenantId }, JSON.stringify(value))));
    known.set(value, byTenant.set(tenantId, hash));
    return hash;
  }
  const manifest: z.infer<typeof manifestSchema> = {
    agent: await put(lineup.agent),
    subagents: await Promise.all(lineup.subagents.map(put)),
    tried: lineup.tried && (await put(lineup.tried)),
  };
  return core.blobs.put({ tenantId }, JSON.stringify(manifest));
}

export async function restoreLineup(
  { blobs }: Core,
  scope: Required<BlobScope>,
  pinned: string,
): Promise<Lineup> {
  const limit = pLimit(queriesAtOnce);
  const get = async <Value>(schema: z.ZodType<Value>, hash: string): Promise<Value> =>
    schema.parse(JSON.parse(await limit(() => blobs.get(scope, hash))));
  const { agent, subagents, tried } = await get(manifestSchema, pinned);
  return {
    agent: await get(agentSchema, agent),
    subagents: await Promise.all(subagents.map((hash) => get(subagentSchema, hash))),
    tried: tried === null ? null : await get(subagentSchema, tried),
  };
}
