import { useState } from 'react';
import { useHydrated } from '@/components/ui/use-hydrated';
import { canNotify } from './browser-notification';

export type Permission = NotificationPermission | 'unavailable';

/** The permission is null until the browser has been asked. Call `ask` from a click. */
export function usePermission(): { permission: Permission | null; ask: () => Promise<void> } {
  const hydrated = useHydrated();
  const [answer, setAnswer] = useState<NotificationPermission | null>(null);
  const ask = async (): Promise<void> => setAnswer(await Notification.requestPermission());
  if (!hydrated) return { permission: null, ask };
  return { permission: answer ?? (canNotify() ? Notification.permission : 'unavailable'), ask };
}
