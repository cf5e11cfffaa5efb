import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import path from 'node:path';
import postgres from 'postgres';

/** Puts an empty, migrated embedded database in a data folder, if the test run has made one. */
export function copyBlankDatabase(dataDir: string): void {
  const blank = process.env.TEST_BLANK_DATABASE;
  if (blank) cpSync(blank, path.join(dataDir, 'postgres'), { recursive: true });
}

/** A new database on the server at `TEST_DATABASE_URL`. Without one, tests use the embedded one. */
export async function createTestDatabase(): Promise<{
  url: string | undefined;
  drop: () => Promise<void>;
}> {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) return { url: undefined, drop: async () => undefined };
  const name = `docket_test_${randomBytes(6).toString('hex')}`;
  const run = async (statement: string) => {
    const client = postgres(server, { onnotice: () => undefined });
    await client.unsafe(statement).finally(() => client.end());
  };
  await run(`create database ${name}`);
  const url = new URL(server);
  url.pathname = `/${name}`;
  return { url: url.href, drop: () => run(`drop database ${name} with (force)`) };
}
