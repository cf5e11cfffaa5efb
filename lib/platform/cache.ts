import { LRUCache } from 'lru-cache';
import type { Bus } from './bus';

/** A lookup that every turn makes, kept so that a warm turn asks the database nothing. */
export interface SharedCache<Value> {
  get(key: string): Promise<Value>;
  /** Drops the key on every replica. Call it after the commit. */
  invalidate(key: string): void;
}

const keys = 10_000;
/** Bounds how stale a replica can be if a hint was lost. */
const lifeMilliseconds = 30_000;

export function createSharedCache<Value>(
  bus: Bus,
  topic: string,
  load: (key: string) => Promise<Value>,
): SharedCache<Value> {
  const cache = new LRUCache<string, Promise<Value>>({ max: keys, ttl: lifeMilliseconds });
  bus.subscribe(topic, (key) => cache.delete(key));
  return {
    get(key) {
      const cached = cache.get(key);
      if (cached) return cached;
      const loading = load(key);
      cache.set(key, loading);
      loading.catch(() => cache.peek(key) === loading && cache.delete(key));
      return loading;
    },
    invalidate: (key) => bus.publish(topic, key),
  };
}
