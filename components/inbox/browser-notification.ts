import type { InboxItem } from '@/lib/capabilities/inbox/notification';
import { excerpt } from '@/lib/platform/text';

const focusLock = 'docket-focus';

/** Lets the other tabs know while the user is in this one. A lock ends even if the tab crashes. */
export function shareFocus(signal: AbortSignal): void {
  if (!navigator.locks) return;
  let release: (() => void) | undefined;
  function update(): void {
    release?.();
    if (signal.aborted || !document.hasFocus()) return;
    const left = new Promise<void>((resolve) => (release = resolve));
    // Where storage is blocked there are no locks, and then no tab leads or asks.
    void Promise.allSettled([navigator.locks.request(focusLock, { mode: 'shared' }, () => left)]);
  }
  for (const type of ['focus', 'blur']) window.addEventListener(type, update, { signal });
  signal.addEventListener('abort', update);
  update();
}

async function isUserInDocket(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name === focusLock);
}

/** Phones show notifications only through a service worker, and throw here. */
export function canNotify(): boolean {
  return window.isSecureContext && 'Notification' in window && !/Android/.test(navigator.userAgent);
}

export async function showNotification(item: InboxItem, open: () => void): Promise<void> {
  if (!canNotify() || Notification.permission !== 'granted') return;
  const isApproval = item.kind === 'approval';
  // Someone who is at work in Docket sees the request there.
  if (isApproval && (await isUserInDocket())) return;
  const notification = new Notification(isApproval ? `Approve? ${item.title}` : item.title, {
    body: excerpt(item.body, 200),
    tag: item.id,
    requireInteraction: item.kind === 'reminder',
  });
  notification.addEventListener('click', () => {
    window.focus();
    notification.close();
    open();
  });
}
