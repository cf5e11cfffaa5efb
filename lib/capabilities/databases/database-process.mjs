import { serveJob } from '../../platform/sql/serve-job.mjs';

/** @typedef {import('./engines/engine.mjs').Engine} Engine */
/**
 * @typedef {object} DatabaseJob
 * @property {'postgres' | 'sqlite'} kind
 * @property {string} connection
 * @property {string} dataDir
 * @property {keyof Engine} method
 * @property {unknown[]} args
 */

await serveJob(async (/** @type {DatabaseJob} */ job, limits) => {
  const { kind, connection, dataDir, method, args } = job;
  const engine =
    kind === 'postgres'
      ? (await import('./engines/postgres.mjs')).postgresEngine(connection, limits)
      : (await import('./engines/sqlite.mjs')).sqliteEngine(connection, dataDir, limits);
  return Reflect.apply(engine[method], engine, args);
});
