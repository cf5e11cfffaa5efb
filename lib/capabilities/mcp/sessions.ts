import type { Bus } from '@/lib/platform/bus';
import { inBackground } from '@/lib/platform/log';
import { connectProgram } from './connect-program';
import { connectRemote } from './connect-remote';
import type { Connection } from './connection';
import type { Endpoint } from './endpoint';
import { everyone } from './servers';

const idleMilliseconds = 30 * 60_000;
const most = { programs: 32, remotes: 2000 };
const topic = 'mcp-sessions';

interface Session {
  key: string;
  endpoint: Endpoint;
  connection: Promise<Connection>;
  opening: AbortController;
  borrowers: number;
  idleTimer?: NodeJS.Timeout;
}

export interface Lease {
  /** The one that the session was opened with, which knows the tokens that it has sent. */
  endpoint: Endpoint;
  connection: Promise<Connection>;
  /** The next call connects afresh. Calls that are under way finish on this connection. */
  retire(): void;
  release(): void;
}

export interface Sessions {
  /** A server may keep state in a session, so two users never share one. */
  lease(endpoint: Endpoint, userId: string): Lease;
  /** On every replica, ends the server's sessions and processes, once their calls have finished. */
  retireAll(serverId: string): void;
  close(): Promise<void>;
}

const isProgram = ({ target }: Endpoint): boolean => target.transport === 'stdio';
const keyOf = ({ serverId }: Endpoint, userId: string): string => `${serverId}:${userId}`;

export function createSessions(bus: Bus, closing: AbortSignal): Sessions {
  /** The least recently used first. */
  const current = new Map<string, Session>();
  const open = new Set<Session>();

  async function end(session: Session): Promise<void> {
    clearTimeout(session.idleTimer);
    session.opening.abort();
    const [opened] = await Promise.allSettled([session.connection]);
    if (opened.status === 'fulfilled') await opened.value.close();
    open.delete(session);
  }

  function retire(session: Session): void {
    if (current.get(session.key) === session) current.delete(session.key);
    if (session.borrowers > 0 || session.opening.signal.aborted) return;
    inBackground('Could not close an MCP session', end(session));
  }

  function makeRoom(endpoint: Endpoint): void {
    const limit = isProgram(endpoint) ? most.programs : most.remotes;
    const alike = [...current.values()].filter(
      (session) => isProgram(session.endpoint) === isProgram(endpoint),
    );
    if (alike.length < limit) return;
    const idle = alike.find(({ borrowers }) => borrowers === 0);
    if (!idle) throw new Error(`Docket has ${limit} such servers in use already`);
    retire(idle);
  }

  function start(key: string, endpoint: Endpoint): Session {
    closing.throwIfAborted();
    makeRoom(endpoint);
    const opening = new AbortController();
    const settings = { signal: opening.signal, onLost: () => retire(session) };
    const { target } = endpoint;
    const connection =
      target.transport === 'stdio'
        ? connectProgram(target, settings)
        : connectRemote(target, settings);
    const session: Session = { key, endpoint, connection, opening, borrowers: 0 };
    connection.catch(() => retire(session));
    open.add(session);
    return session;
  }

  bus.subscribe(topic, (serverId) => {
    for (const session of current.values()) {
      if (session.endpoint.serverId === serverId) retire(session);
    }
  });

  return {
    lease(endpoint, userId) {
      const key = keyOf(endpoint, userId);
      const known = current.get(key);
      if (known && known.endpoint.stamp !== endpoint.stamp) retire(known);
      // A new process may be a newer version than the one that lists the tools for everyone.
      const lister = current.get(keyOf(endpoint, everyone));
      if (lister && isProgram(endpoint) && !current.has(key)) retire(lister);
      const session = current.get(key) ?? start(key, endpoint);
      current.delete(key);
      current.set(key, session);
      session.borrowers += 1;
      clearTimeout(session.idleTimer);
      return {
        endpoint: session.endpoint,
        connection: session.connection,
        retire: () => retire(session),
        release() {
          session.borrowers -= 1;
          if (current.get(key) !== session) return retire(session);
          if (session.borrowers > 0) return;
          session.idleTimer = setTimeout(() => retire(session), idleMilliseconds).unref();
        },
      };
    },
    retireAll: (serverId) => bus.publish(topic, serverId),
    async close() {
      current.clear();
      await Promise.all([...open].map(end));
    },
  };
}
