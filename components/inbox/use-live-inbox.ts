import { useRouter } from 'next/navigation';
import { useCallback, useEffect, useRef, useState } from 'react';
import { toast } from 'sonner';
import type { InboxStatus } from '@/lib/capabilities/inbox/notification';
import { shareFocus, showNotification } from './browser-notification';
import { followInbox, type Listener } from './follow-inbox';

export interface LiveInbox {
  status: InboxStatus;
  /** Why the status may be out of date. */
  error: string | null;
  refresh: () => void;
}

export function useLiveInbox(accountKey: string, rendered: InboxStatus): LiveInbox {
  const [initial] = useState(rendered);
  const [status, setStatus] = useState(rendered);
  const [error, setError] = useState<string | null>(null);
  const askNow = useRef<() => void>(null);
  const router = useRouter();

  useEffect(() => {
    const controller = new AbortController();
    const listener: Listener = {
      onNews(news) {
        if ('error' in news) return setError(news.error);
        setError(null);
        // Answers to several tabs can overtake each other.
        setStatus((shown) => (overtaken(news.status, shown) ? shown : news.status));
      },
      onArrival(item, isLeader) {
        const open = (): void => router.push(item.href);
        if (isLeader) void showNotification(item, open);
        if (item.kind === 'reminder' && !document.hidden && location.pathname !== item.href) {
          const action = { label: 'Open', onClick: open };
          toast(item.title, { description: 'Reminder', action, duration: 15_000 });
        }
      },
    };
    shareFocus(controller.signal);
    askNow.current = followInbox(`inbox ${accountKey}`, initial, listener, controller.signal);
    return () => controller.abort();
  }, [accountKey, initial, router]);

  return { status, error, refresh: useCallback(() => askNow.current?.(), []) };
}

/** One that is much older means that the server's clock was set back. */
function overtaken(status: InboxStatus, shown: InboxStatus): boolean {
  const behind = Date.parse(shown.at) - Date.parse(status.at);
  return behind > 0 && behind < 5000;
}
