import { listAgents } from '@/lib/core/agents/access';
import type { Core } from '@/lib/core/core';
import type { Actor } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';

export async function formChoices(
  core: Core,
  actor: Actor,
): Promise<{ agents: { id: string; name: string }[]; timezone: string | null }> {
  const [agents, { timezone }] = await Promise.all([
    listAgents(core, actor),
    getProfile(core.db, actor),
  ]);
  return { agents: agents.map(({ id, name }) => ({ id, name })), timezone };
}
