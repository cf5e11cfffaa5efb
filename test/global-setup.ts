import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadConfig } from '../lib/platform/config';
import { openDatabase } from '../lib/platform/db/database';
import { startJobs } from '../lib/platform/jobs';

/**
 * For Vitest and Playwright alike. Creating and migrating an embedded database takes seconds, so it
 * is done once, and `copyBlankDatabase` hands it out.
 */
export default async function setUp() {
  if (process.env.TEST_DATABASE_URL) return undefined;
  const folder = mkdtempSync(path.join(tmpdir(), 'docket-blank-'));
  const database = await openDatabase(loadConfig({ DOCKET_DATA_DIR: folder }));
  await (await startJobs(database)).stop();
  await database.close();
  process.env.TEST_BLANK_DATABASE = path.join(folder, 'postgres');
  return () => rmSync(folder, { recursive: true, force: true });
}
