import { pathToFileURL } from 'node:url';
import { serveJob } from '../../platform/sql/serve-job.mjs';
import { confine, openSqlite, quoteName, select } from '../../platform/sql/sqlite.mjs';

/**
 * @typedef {object} QueryJob
 * @property {{ path: string, views: { name: string, sheet: number }[] }[]} files
 * @property {string} sql
 * @property {import('../../platform/sql/rows.mjs').Caps} caps
 */

await serveJob((/** @type {QueryJob} */ { files, sql, caps }, { megabytes }) => {
  const db = openSqlite(':memory:', { writes: true });
  for (const [index, { path, views }] of files.entries()) {
    db.prepare(`attach ? as f${index}`).run(`${pathToFileURL(path).href}?mode=ro&immutable=1`);
    for (const { name, sheet } of views) {
      db.exec(`create temp view ${quoteName(name)} as select * from f${index}.t${sheet}`);
    }
  }
  confine(db, { writes: false, megabytes });
  return select(db, sql, caps);
});
