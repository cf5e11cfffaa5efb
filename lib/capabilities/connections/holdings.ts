import { z } from 'zod';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Bus } from '@/lib/platform/bus';
import { createSharedCache, type SharedCache } from '@/lib/platform/cache';
import type { Vault } from '@/lib/platform/crypto/vault';
import type { Platform } from '@/lib/platform/platform';
import type { ProviderId } from './names';
import { type ConnectionRow, connections, userSecrets } from './schema';

const tokensSchema = z.object({ access: z.string(), refresh: z.string().optional() });
export type Tokens = z.infer<typeof tokensSchema>;

/** It holds tokens in clear, so it never leaves the server. */
export type Connection = ConnectionRow & { tokens: Tokens };

/** A user's connections and secrets. */
export interface Holdings {
  connections: Map<ProviderId, Connection>;
  secrets: Map<string, string>;
}

type Bound = Pick<ConnectionRow, 'tenantId' | 'userId' | 'provider' | 'site'>;

function tokensContext({ tenantId, userId, provider, site }: Bound): string {
  return JSON.stringify(['connection', tenantId, userId, provider, site]);
}

export function secretContext({ tenantId, userId }: Owner, name: string): string {
  return JSON.stringify(['secret', tenantId, userId, name]);
}

export function sealTokens(vault: Vault, row: Bound, tokens: Tokens): string {
  return vault.encrypt(JSON.stringify(tokens), tokensContext(row));
}

export function openConnection(vault: Vault, row: ConnectionRow): Connection {
  const tokens: unknown = JSON.parse(vault.decrypt(row.encryptedTokens, tokensContext(row)));
  return { ...row, tokens: tokensSchema.parse(tokens) };
}

const keySchema = z.tuple([z.string(), z.string()]);

function keyOf({ tenantId, userId }: Owner): string {
  return JSON.stringify([tenantId, userId]);
}

async function load({ db, vault }: Platform, key: string): Promise<Holdings> {
  const [tenantId, userId] = keySchema.parse(JSON.parse(key));
  const owner = { tenantId, userId };
  const [rows, secrets] = await Promise.all([
    db.select().from(connections).where(ownedBy(connections, owner)),
    db.select().from(userSecrets).where(ownedBy(userSecrets, owner)),
  ]);
  return {
    connections: new Map(rows.map((row) => [row.provider, openConnection(vault, row)])),
    secrets: new Map(
      secrets.map(({ name, encryptedValue }) => [
        name,
        vault.decrypt(encryptedValue, secretContext(owner, name)),
      ]),
    ),
  };
}

const caches = new WeakMap<Bus, SharedCache<Holdings>>();

function cacheOf(platform: Platform): SharedCache<Holdings> {
  const cache =
    caches.get(platform.bus) ??
    createSharedCache(platform.bus, 'holdings', (key) => load(platform, key));
  caches.set(platform.bus, cache);
  return cache;
}

export function holdingsOf(platform: Platform, owner: Owner): Promise<Holdings> {
  return cacheOf(platform).get(keyOf(owner));
}

export function holdingsChanged(platform: Platform, owner: Owner): void {
  cacheOf(platform).invalidate(keyOf(owner));
}
