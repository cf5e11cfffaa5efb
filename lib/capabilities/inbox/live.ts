import type { Owner } from '@/lib/platform/auth/actor';
import type { Bus } from '@/lib/platform/bus';

const topic = 'inbox';

function keyOf({ tenantId, userId }: Owner): string {
  return JSON.stringify([tenantId, userId]);
}

/** Wakes the user's browsers, on every replica. Call it after the commit. */
export function announceChange(bus: Bus, owner: Owner): void {
  bus.publish(topic, keyOf(owner));
}

export function onChange(bus: Bus, owner: Owner, listener: () => void): () => void {
  const key = keyOf(owner);
  return bus.subscribe(topic, (changed) => changed === key && listener());
}
