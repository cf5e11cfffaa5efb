import { LRUCache } from 'lru-cache';
import type { Caller } from '../connections/call';
import type { Slack } from './client';

const lifeMilliseconds = 5 * 60_000;

export interface Lookup<Value> {
  get(slack: Slack<Caller>, key: string, load: () => Promise<Value>): Promise<Value>;
  forget(slack: Slack<Caller>, key: string): void;
}

/** Slack names everything by id and limits each method's rate, so names are kept for a while. */
export function createLookup<Value extends object | string>(max: number): Lookup<Value> {
  const cache = new LRUCache<string, Value>({ max, ttl: lifeMilliseconds });
  return {
    async get({ cacheKey }, key, load) {
      const known = cache.get(cacheKey + key);
      if (known !== undefined) return known;
      const value = await load();
      cache.set(cacheKey + key, value);
      return value;
    },
    forget: ({ cacheKey }, key) => cache.delete(cacheKey + key),
  };
}
