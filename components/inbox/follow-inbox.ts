import { api, errorMessage } from '@/components/api';
import type { InboxItem, InboxStatus } from '@/lib/capabilities/inbox/notification';
import { waitAtMost } from '@/lib/platform/async';

export type News = { status: InboxStatus } | { error: string };

export interface Listener {
  onNews(news: News): void;
  /** Every tab hears of an arrival once, and just one of them is the leader. */
  onArrival(item: InboxItem, isLeader: boolean): void;
}

const pauses = { whileAlone: 3000, longestAfterFailure: 15_000 };
/** A notification is dated from the start of its transaction, and shows only at its end. */
const slackMilliseconds = 10_000;

/**
 * A browser has six connections for all its tabs, so only the tab that holds a lock waits on the
 * server, and it tells the others. It waits on a request and not on a timer, which a tab in the
 * background would get once a minute. Returns a function that asks for the status now.
 */
export function followInbox(
  name: string,
  initial: InboxStatus,
  listener: Listener,
  signal: AbortSignal,
): () => void {
  const channel = new BroadcastChannel(name);
  const seen = new Set(initial.latest.map(({ id }) => id));
  const since = Date.parse(initial.at) - slackMilliseconds;
  let isLeader = false;

  function hear(news: News): void {
    listener.onNews(news);
    for (const item of 'status' in news ? news.status.latest.toReversed() : []) {
      if (seen.has(item.id) || Date.parse(item.created_at) < since) continue;
      seen.add(item.id);
      listener.onArrival(item, isLeader);
    }
  }

  async function ask(after?: string): Promise<string | undefined> {
    const news = await api<InboxStatus>(`/v1/inbox/status${after ? `?after=${after}` : ''}`, {
      // A connection that died in a laptop's sleep would otherwise be waited on for ever.
      signal: AbortSignal.any([signal, AbortSignal.timeout(40_000)]),
    }).then(
      (status): News => ({ status }),
      (failure: unknown): News => ({ error: errorMessage(failure) }),
    );
    if (signal.aborted) return undefined;
    hear(news);
    channel.postMessage(news);
    return 'status' in news ? news.status.version : undefined;
  }

  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const pause = (milliseconds: number): Promise<void> => waitAtMost(stopped, milliseconds);

  async function lead(): Promise<void> {
    isLeader = true;
    let version: string | undefined = initial.version;
    for (let failures = 0; !signal.aborted; failures = version ? 0 : failures + 1) {
      version = await ask(version);
      if (!version) await pause(Math.min(1000 + 200 * failures, pauses.longestAfterFailure));
    }
  }

  async function pollWhileVisible(): Promise<void> {
    while (!signal.aborted) {
      await pause(pauses.whileAlone);
      if (!document.hidden) await ask();
    }
  }

  channel.addEventListener('message', ({ data }: MessageEvent<News>) => hear(data));
  signal.addEventListener('abort', () => channel.close());
  // Locks need HTTPS or localhost. So do notifications, so a hidden tab has no work without them.
  if (navigator.locks) navigator.locks.request(name, { signal }, lead).catch(pollWhileVisible);
  else void pollWhileVisible();
  return () => void ask();
}
