import type { Actor } from '@/lib/platform/auth/actor';
import { AppError } from '@/lib/platform/errors';
import { requirePlayground } from '../agents/lineup';
import type { Conversation } from '../conversations/schema';
import type { Payloads } from '../journal/events';

type Chosen = Pick<Payloads['turn_accepted'], 'agent_id' | 'playground'>;

/** A chat keeps the agent that it began with. A turn that asks for another is refused. */
export function agentOfChat(
  { agentId, playground }: Conversation,
  actor: Actor,
  asked: Chosen,
  anyAgent = false,
): Chosen {
  if (playground) requirePlayground(actor);
  const tried = asked.playground;
  if (tried && (tried.kind !== playground?.kind || tried.name !== playground.name)) {
    const message = `session_id: That session is not a playground of ${tried.name}. Start a new one.`;
    throw new AppError('conflict', message);
  }
  if (!anyAgent && asked.agent_id !== agentId) {
    const message = `agent_id: This chat is with ${agentId}. Start a new one for ${asked.agent_id}.`;
    throw new AppError('conflict', message);
  }
  return { agent_id: agentId, playground: playground ?? undefined };
}
