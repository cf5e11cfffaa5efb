import type { Actor } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import { groupMembers } from '@/lib/platform/auth/schema';
import type { Queryable } from '@/lib/platform/db/database';
import { AppError } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import type { Core } from '../core';
import { type Agent, defaultAgentId, otherNamesOfDefault } from './fields';

/** What anyone who may use an agent is told of it. */
export type AgentView = Pick<
  Agent,
  'id' | 'name' | 'description' | 'version' | 'model' | 'tools' | 'subagents' | 'starters'
>;

export function presentAgent(agent: Agent): AgentView {
  const { id, name, description, version, model, tools, subagents, starters } = agent;
  return { id, name, description, version, model, tools, subagents, starters };
}

export function agentIdOf(asked: string): string {
  return otherNamesOfDefault.includes(asked) ? defaultAgentId : asked;
}

async function openTo(db: Queryable, actor: Actor, agents: Agent[]): Promise<Agent[]> {
  const joined = agents.some(({ access }) => access?.groups.length)
    ? await db
        .select({ id: groupMembers.groupId })
        .from(groupMembers)
        .where(ownedBy(groupMembers, actor))
    : [];
  return agents.filter(
    ({ access }) =>
      !access ||
      access.roles.includes(actor.role) ||
      access.users.includes(actor.userId) ||
      joined.some(({ id }) => access.groups.includes(id)),
  );
}

/** Those that the actor may use: the default, then the others by name. */
export async function listAgents(core: Core, actor: Actor): Promise<Agent[]> {
  const agents = await openTo(core.db, actor, await core.agents.list(actor.tenantId));
  const rank = ({ id }: Agent): number => (id === defaultAgentId ? 0 : 1);
  return agents.toSorted(
    (one, other) => rank(one) - rank(other) || one.name.localeCompare(other.name, 'en'),
  );
}

/** One that the actor may not use is not found, like one that does not exist. */
export async function findAgent(core: Core, actor: Actor, asked: string): Promise<Agent> {
  const named = (await core.agents.list(actor.tenantId)).filter(
    ({ id }) => id === agentIdOf(asked),
  );
  const [agent] = await openTo(core.db, actor, named);
  if (agent) return agent;
  const message = `There is no agent “${excerpt(asked, 100)}” that you can use. See GET /v1/agents.`;
  throw new AppError('not_found', message);
}

/** Everyone has the default agent, so that costs no query. */
export async function requireAgent(core: Core, actor: Actor, asked: string): Promise<void> {
  if (agentIdOf(asked) !== defaultAgentId) await findAgent(core, actor, asked);
}
