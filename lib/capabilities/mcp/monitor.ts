import { waitAtMost } from '@/lib/platform/async';
import type { Actor } from '@/lib/platform/auth/actor';
import { logError } from '@/lib/platform/log';
import type { Standing } from './catalog';
import { checkServer } from './check';
import type { Hub } from './hub';
import { audienceOf } from './servers';

const freshMilliseconds = 30_000;

/** How long after a check began turns still wait for it, if the server was last seen well or not. */
const patience = { well: 250, doubtful: 800 };

export interface Monitor {
  /**
   * Checks the server if that is due, and waits a moment for the answer, or to the end if the turn
   * cannot do without it.
   */
  refresh(standing: Standing, actor: Actor, isNeeded: boolean): Promise<void>;
  /** Whether a check has gone unanswered for longer than any turn would wait. */
  isSlow(standing: Standing, actor: Actor): boolean;
}

export function createMonitor(hub: Hub): Monitor {
  const running = new Map<string, { startedAt: number; done: Promise<unknown> }>();
  const keyOf = ({ server }: Standing, actor: Actor): string =>
    `${server.id}:${server.epoch}:${audienceOf(server, actor)}`;

  return {
    async refresh(standing, actor, isNeeded) {
      const { server, listing, need } = standing;
      const isWell = listing?.problem === null;
      if (need || (isWell && Date.now() - listing.checkedAt.getTime() < freshMilliseconds)) return;
      const key = keyOf(standing, actor);
      const check = running.get(key) ?? {
        startedAt: performance.now(),
        done: checkServer(hub, standing, actor)
          .catch((error: unknown) => {
            logError('Could not check an MCP server', error, { server: server.id });
          })
          .finally(() => running.delete(key)),
      };
      running.set(key, check);
      const deadline = check.startedAt + (isWell ? patience.well : patience.doubtful);
      if (isNeeded && !listing?.digest) await check.done;
      else await waitAtMost(check.done, Math.max(0, deadline - performance.now()));
    },
    isSlow(standing, actor) {
      const check = running.get(keyOf(standing, actor));
      return check !== undefined && performance.now() - check.startedAt > patience.doubtful;
    },
  };
}
