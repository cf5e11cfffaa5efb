import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config';
import type { Db } from '../db/database';
import { checkOf, rotateSecret } from './rotate';
import { installation } from './schema';
import { createVault, type Vault } from './vault';

/** Refuses a secret other than the one that the database was first opened with. */
export async function openVault(config: Config, db: Db): Promise<Vault> {
  const file = path.join(/* turbopackIgnore: true */ config.dataDir, 'secret');
  const secret = config.secret ?? generatedSecret(file);
  if (config.previousSecret) await rotateSecret(db, config.previousSecret, secret);
  const secretCheck = checkOf(secret);
  await db.insert(installation).values({ id: 1, secretCheck }).onConflictDoNothing();
  const [stored] = await db.select().from(installation);
  if (stored?.secretCheck === secretCheck) return createVault(secret);
  const source = config.secret ? 'DOCKET_SECRET' : `The secret in ${file}`;
  if (config.previousSecret) {
    throw new Error(`${source} does not match this database, and nor does DOCKET_PREVIOUS_SECRET.`);
  }
  throw new Error(
    `${source} does not match this database. Set DOCKET_SECRET to the one it was created with.`,
  );
}

function generatedSecret(file: string): string {
  if (!existsSync(/* turbopackIgnore: true */ file)) {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // A link appears whole or not at all, and never replaces another process's secret.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(/* turbopackIgnore: true */ file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(/* turbopackIgnore: true */ file, 'utf8').trim();
}
