import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  hash,
  type KeyObject,
  sign,
} from 'node:crypto';
import { desc } from 'drizzle-orm';
import { jcs } from '@/lib/platform/crypto/hash';
import type { Vault } from '@/lib/platform/crypto/vault';
import { logError } from '@/lib/platform/log';
import type { Platform } from '@/lib/platform/platform';
import type { KeySet, PublicKey } from './format';
import { receiptKeys } from './schema';

export interface Signer {
  keyId: string;
  /** Base64url Ed25519 over the record's JCS. */
  sign(record: object): string;
}

type KeyStore = Pick<Platform, 'db' | 'vault'>;

/** Makes the first key if there is none. Replicas that race all end up with the winner's. */
export async function openSigner(store: KeyStore): Promise<Signer> {
  await store.db.insert(receiptKeys).values(newKeyRow(store.vault, 1)).onConflictDoNothing();
  const [newest] = await readPrivateKeys(store);
  if (!newest) throw new Error('The receipt signing key in the database cannot be decrypted.');
  return signerOf(newest);
}

export function signerOf(privateKey: KeyObject): Signer {
  return {
    keyId: publicKeyOf(privateKey).kid,
    sign: (record) => sign(null, Buffer.from(jcs(record)), privateKey).toString('base64url'),
  };
}

export async function readKeySet(store: KeyStore): Promise<KeySet> {
  return { keys: (await readPrivateKeys(store)).map(publicKeyOf) };
}

/** The key's id is its RFC 7638 thumbprint. */
export function publicKeyOf(privateKey: KeyObject): PublicKey {
  const { x = '' } = createPublicKey(privateKey).export({ format: 'jwk' });
  const members = { kty: 'OKP', crv: 'Ed25519', x } as const;
  return { ...members, alg: 'EdDSA', use: 'sig', kid: hash('sha256', jcs(members), 'base64url') };
}

function contextOf(generation: number): string {
  return `receipt_keys:${generation}`;
}

function newKeyRow(vault: Vault, generation: number): typeof receiptKeys.$inferInsert {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  return { generation, encryptedKey: vault.encrypt(pem.toString(), contextOf(generation)) };
}

/** Newest first. A row that was not written with this installation's secret is left out. */
async function readPrivateKeys({ db, vault }: KeyStore): Promise<KeyObject[]> {
  const rows = await db.select().from(receiptKeys).orderBy(desc(receiptKeys.generation));
  return rows.flatMap(({ generation, encryptedKey }) => {
    try {
      return [createPrivateKey(vault.decrypt(encryptedKey, contextOf(generation)))];
    } catch (error) {
      logError('A receipt key cannot be decrypted', error, { generation });
      return [];
    }
  });
}
