import { readFileSync } from 'node:fs';
import { serveJob } from '../../platform/sql/serve-job.mjs';
import { loadTables } from './reader/load.mjs';

/** @typedef {{ source: string, target: string, overrides: import('./reader/load.mjs').Overrides }} LoadJob */

await serveJob((/** @type {LoadJob} */ { source, target, overrides }) =>
  loadTables(readFileSync(source), target, overrides),
);
