import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from 'node:crypto';

/** Everything that comes from `DOCKET_SECRET`. The secret itself goes no further than this. */
export interface Vault {
  /** 32 bytes as hex, the same on every replica. It changes with the secret, so never store it. */
  derive(purpose: string): string;
  /**
   * `context` names the row, so that a stored value cannot be moved to another one. Keep the result
   * in a column whose name starts with `encrypted`: that is how a change of secret finds it.
   */
  encrypt(plain: string, context: string): string;
  decrypt(stored: string, context: string): string;
}

const version = 'v1.';
const nonceBytes = 12;
const tagBytes = 16;
const bindingBytes = 32;

function deriveKey(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'docket', purpose, 32));
}

function bindingOf(context: string): Buffer {
  return hash('sha256', context, 'buffer');
}

/** The context's digest is encrypted with the value, so a new key can be put on it unread. */
function seal(key: Buffer, bound: Buffer): string {
  const nonce = randomBytes(nonceBytes);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  const body = Buffer.concat([cipher.update(bound), cipher.final()]);
  return version + Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64url');
}

function open(key: Buffer, stored: string): Buffer {
  const bytes = Buffer.from(stored.slice(version.length), 'base64url');
  const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, nonceBytes), {
    authTagLength: tagBytes,
  });
  decipher.setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
  return Buffer.concat([decipher.update(bytes.subarray(nonceBytes + tagBytes)), decipher.final()]);
}

export function createVault(secret: string): Vault {
  const key = deriveKey(secret, 'vault');
  return {
    derive: (purpose) => deriveKey(secret, `derived:${purpose}`).toString('hex'),
    encrypt: (plain, context) => seal(key, Buffer.concat([bindingOf(context), Buffer.from(plain)])),
    decrypt(stored, context) {
      const bound = open(key, stored);
      if (!bound.subarray(0, bindingBytes).equals(bindingOf(context))) {
        throw new Error('This encrypted value belongs to another row.');
      }
      return bound.subarray(bindingBytes).toString('utf8');
    },
  };
}

/** Moves stored values from one secret to another. Null for a value that was not under the first. */
export function createRekeyer(from: string, to: string): (stored: string) => string | null {
  const [oldKey, newKey] = [deriveKey(from, 'vault'), deriveKey(to, 'vault')];
  return (stored) => {
    try {
      return seal(newKey, open(oldKey, stored));
    } catch {
      return null;
    }
  };
}
