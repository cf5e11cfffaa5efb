import { useRef } from 'react';
import { errorMessage } from '@/components/api';
import type { ChatChange, Outgoing } from './chat-state';
import { startTurn } from './start-turn';

interface OutboxOptions {
  sessionId: string;
  /** With none, the chat's own agent answers. */
  agentId?: string;
  /** The user's saved zone. Without one, the browser's is sent. */
  timezone: string | null;
  temporary: boolean;
  dispatch: (change: ChatChange) => void;
  /** Called when the last message that was on its way has been accepted. */
  onAccepted?: () => void;
  /** Starts the turn and gives its id, if not by `POST /v1/chat`. */
  start?: (body: object, key: string) => Promise<string>;
}

/** Returns a function that sends a message, or sends it again. Messages go one by one, in order. */
export function useOutbox({
  sessionId,
  agentId,
  timezone,
  temporary,
  dispatch,
  onAccepted,
  start = (body, key) => startTurn('/v1/chat', body, key),
}: OutboxOptions): (message: Pick<Outgoing, 'key' | 'text' | 'files' | 'model'>) => void {
  const line = useRef({ last: Promise.resolve(), waiting: 0 });

  async function deliver(message: Outgoing): Promise<void> {
    const body = {
      messages: [{ role: 'user', content: message.text }],
      file_ids: message.files?.map(({ id }) => id),
      session_id: sessionId,
      agent_id: agentId,
      model: message.model,
      temporary,
      timezone: timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
    const outcome = await start(body, message.key).then(
      (turnId) => ({ ...message, turnId }),
      (error: unknown) => ({ ...message, error: errorMessage(error) }),
    );
    dispatch({ type: 'outgoing', message: outcome });
    line.current.waiting -= 1;
    if (outcome.turnId && line.current.waiting === 0) onAccepted?.();
  }

  return (content) => {
    const message = { ...content, turnId: null, error: null };
    dispatch({ type: 'outgoing', message });
    line.current.waiting += 1;
    line.current.last = line.current.last.then(() => deliver(message));
  };
}
