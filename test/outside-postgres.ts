import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import postgres from 'postgres';
import { loadConfig } from '@/lib/platform/config';
import { startEmbedded } from '@/lib/platform/db/embedded';
import { copyBlankDatabase, createTestDatabase } from './database';

/** An empty Postgres that is not Docket's: one on the test server, or PGlite behind a socket. */
export async function startOutsidePostgres() {
  const real = await createTestDatabase();
  const { url, drop } = real.url ? { ...real, url: real.url } : await servePglite();
  async function run(statements: string) {
    const client = postgres(url, { max: 1, fetch_types: false, onnotice: () => undefined });
    return client.unsafe(statements).finally(() => client.end());
  }
  await run(
    'drop schema public cascade; create schema public; grant usage on schema public to public',
  );
  return { url, run, drop };
}

async function servePglite() {
  const dataDir = mkdtempSync(path.join(tmpdir(), 'docket-test-'));
  copyBlankDatabase(dataDir);
  const embedded = await startEmbedded(loadConfig({ DOCKET_DATA_DIR: dataDir }));
  // It has one session, so connections take turns.
  let queue: Promise<unknown> = Promise.resolve();
  const server = createServer((socket) => {
    const closed = new Promise((resolve) => socket.on('error', resolve).on('close', resolve));
    queue = queue.then(async () => {
      const session = embedded.socket();
      socket.pipe(session).pipe(socket);
      // The worker ignores Terminate, which a server answers by hanging up.
      socket.on('data', (bytes) => bytes.toString('hex') === '5800000004' && socket.end());
      await closed;
      session.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `postgres://postgres:never-shown@127.0.0.1:${port}/postgres`,
    async drop() {
      server.close();
      await embedded.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
