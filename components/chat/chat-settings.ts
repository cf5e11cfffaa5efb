import { listAgents } from '@/lib/core/agents/access';
import { type Agent, defaultAgentId } from '@/lib/core/agents/fields';
import type { ModelChoice } from '@/lib/core/models/types';
import type { Actor } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';
import type { Runtime } from '@/lib/runtime';

export interface ChatAgent extends Pick<Agent, 'id' | 'name' | 'description' | 'starters'> {
  isDefault: boolean;
  /** The model that it runs on whatever the user picks, if it has one that a provider serves. */
  model: string | null;
}

export interface ChatSettings {
  /** Those that the user may use, the default first. */
  agents: ChatAgent[];
  choices: ModelChoice[];
  /** The user's saved model and zone. */
  model: string | null;
  timezone: string | null;
}

async function loadAgents(runtime: Runtime, actor: Actor): Promise<ChatAgent[]> {
  const agents = await listAgents(runtime, actor);
  return Promise.all(
    agents.map(async ({ id, name, description, starters, model }) => ({
      id,
      name,
      description,
      starters,
      isDefault: id === defaultAgentId,
      model: model && (await runtime.models.match(actor.tenantId, model)),
    })),
  );
}

export async function loadChatSettings(runtime: Runtime, actor: Actor): Promise<ChatSettings> {
  const [agents, choices, { model, timezone }] = await Promise.all([
    loadAgents(runtime, actor),
    runtime.models.choices(actor.tenantId),
    getProfile(runtime.db, actor),
  ]);
  return { agents, choices, model, timezone };
}
