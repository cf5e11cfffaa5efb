import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { Problem } from '../../../platform/sql/serve-job.mjs';
import * as sqlite from '../../../platform/sql/sqlite.mjs';
import { onlyChanges, ownDatabase } from './engine.mjs';

/**
 * @param {string} file
 * @param {string} dataDir
 * @param {import('../../../platform/sql/serve-job.mjs').Limits} limits
 * @returns {import('./engine.mjs').Engine}
 */
export function sqliteEngine(file, dataDir, { megabytes }) {
  /**
   * @template T
   * @param {{ writes: boolean }} allowed
   * @param {(db: import('node:sqlite').DatabaseSync) => T} work
   * @returns {Promise<T>}
   */
  async function opened({ writes }, work) {
    return sqlite.explainingErrors(onlyChanges, () => {
      using db = sqlite.openSqlite(checkedPath(file, dataDir), { writes });
      sqlite.confine(db, { writes, megabytes });
      return work(db);
    });
  }

  return {
    check: () =>
      opened({ writes: false }, (db) => {
        const row = db
          .prepare('select sqlite_version() as version, count(*) from sqlite_schema')
          .get();
        return { version: `SQLite ${String(row?.version)}`, warnings: [] };
      }),
    describe: (search, most) => opened({ writes: false }, (db) => describe(db, search, most)),
    select: (sql, caps) => opened({ writes: false }, (db) => sqlite.select(db, sql, caps)),
    plan: (sql) =>
      opened({ writes: true }, (db) => {
        // Compiling VACUUM asks no authorizer, and only running it fails.
        const steps = sqlite.prepareOne(db, `explain ${sql}`).all();
        const writes = steps.some(({ opcode, p2 }) => opcode === 'Transaction' && p2 !== 0);
        if (!writes) throw new Problem(onlyChanges);
        return { estimate: null };
      }),
    write: (sql) =>
      opened({ writes: true }, (db) => {
        const statement = sqlite.prepareOne(db, sql);
        // Left open, this transaction takes back what OR FAIL would keep of a failed statement.
        db.setAuthorizer(null);
        db.exec('begin immediate');
        sqlite.authorize(db, { writes: true });
        statement.all();
        const changed = Number(db.prepare('select changes() as count').get()?.count);
        db.setAuthorizer(null);
        db.exec('commit');
        return { changed };
      }),
  };
}

/**
 * @param {string} file
 * @param {string} dataDir
 * @returns {string}
 */
function checkedPath(file, dataDir) {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new Problem("There is no such file on Docket's server.");
  }
  const real = realpathSync(file);
  const own = statSync(dataDir, { throwIfNoEntry: false }) ? realpathSync(dataDir) : dataDir;
  if (real.startsWith(own + path.sep)) throw new Problem(ownDatabase);
  return real;
}

/**
 * @param {import('node:sqlite').DatabaseSync} db
 * @param {string} search
 * @param {number} most
 * @returns {{ total: number, tables: import('./engine.mjs').TableInfo[] }}
 */
function describe(db, search, most) {
  const names = db
    .prepare(
      `select name from sqlite_schema
       where type in ('table', 'view') and name not glob 'sqlite_*' and instr(lower(name), lower(?1))
       order by lower(name) <> lower(?1), name`,
    )
    .all(search)
    .map(({ name }) => String(name));
  const tables = names.slice(0, most).map((name) => {
    const quoted = sqlite.quoteName(name);
    try {
      const columns = db.prepare(`pragma table_info(${quoted})`).all();
      const primary = columns.filter(({ pk }) => pk).map((column) => written(column.name));
      const foreign = db.prepare(`pragma foreign_key_list(${quoted})`).all();
      return {
        name: written(name),
        columns: columns.map(({ name, type, notnull }) =>
          [written(name), String(type).toLowerCase(), notnull && 'not null']
            .filter(Boolean)
            .join(' '),
        ),
        keys: [
          ...(primary.length > 0 ? [`PRIMARY KEY (${primary.join(', ')})`] : []),
          ...foreign.map(
            ({ from, table, to }) =>
              `FOREIGN KEY (${written(from)}) REFERENCES ${written(table)}${to ? `(${written(to)})` : ''}`,
          ),
        ],
      };
    } catch (error) {
      // One view of a dropped table, or one missing extension, should not hide the rest.
      return { name: written(name), columns: [], keys: [], comment: String(error) };
    }
  });
  return { total: names.length, tables };
}

/**
 * @param {import('node:sqlite').SQLOutputValue | undefined} name
 * @returns {string}
 */
function written(name) {
  return /^[a-z_]\w*$/i.test(String(name)) ? String(name) : sqlite.quoteName(String(name));
}
