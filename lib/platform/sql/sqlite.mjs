import { constants, DatabaseSync } from 'node:sqlite';
import { RowCollector } from './rows.mjs';
import { Problem } from './serve-job.mjs';

/** @typedef {DatabaseSync} Database */

const { SQLITE_SELECT, SQLITE_READ, SQLITE_RECURSIVE, SQLITE_FUNCTION, SQLITE_PRAGMA } = constants;
const reading = [SQLITE_SELECT, SQLITE_READ, SQLITE_RECURSIVE];
const writing = [constants.SQLITE_INSERT, constants.SQLITE_UPDATE, constants.SQLITE_DELETE];
const describingPragmas =
  /^(table_(x?info|list)|index_(x?info|list)|foreign_key_list|data_version)$/i;
const unsafeFunctions = /^(load_extension|fts3_tokenizer)$/i;
const onlyComments = /^(?:[\s;]|--[^\n]*(?:\n|$)|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;
const maxValueBytes = 32 * 1024 * 1024;

/**
 * @param {string} name
 * @returns {string}
 */
export function quoteName(name) {
  return `"${name.replaceAll('"', '""')}"`;
}

/**
 * @param {string} file
 * @param {{ writes: boolean }} allowed
 * @returns {Database}
 */
export function openSqlite(file, { writes }) {
  const db = new DatabaseSync(file, { readOnly: !writes, timeout: 5000 });
  // Sorts then count against the memory limit, and cannot fill the disk.
  db.exec('pragma temp_store = memory');
  return db;
}

/**
 * From here on SQLite itself refuses to compile anything else, ATTACH, PRAGMA and VACUUM included.
 * @param {Database} db
 * @param {{ writes: boolean, megabytes: number }} allowed
 */
export function confine(db, { writes, megabytes }) {
  db.exec(`pragma hard_heap_limit = ${Math.round(megabytes * 1024 * 1024)}`);
  db.exec(`pragma query_only = ${!writes}; pragma trusted_schema = off`);
  db.limits.attach = 0;
  db.limits.length = maxValueBytes;
  addFunctions(db);
  authorize(db, { writes });
}

/**
 * @param {Database} db
 * @param {{ writes: boolean }} allowed
 */
export function authorize(db, { writes }) {
  db.setAuthorizer((action, first, second) => {
    const isAllowed =
      reading.includes(action) ||
      (writes && writing.includes(action)) ||
      (action === SQLITE_FUNCTION && !unsafeFunctions.test(second ?? '')) ||
      (action === SQLITE_PRAGMA && describingPragmas.test(first ?? ''));
    return isAllowed ? constants.SQLITE_OK : constants.SQLITE_DENY;
  });
}

/**
 * SQLite would compile the first of several statements, and silently leave the rest.
 * @param {Database} db
 * @param {string} sql
 * @returns {import('node:sqlite').StatementSync}
 */
export function prepareOne(db, sql) {
  if (onlyComments.test(sql)) throw new Problem('There is no statement to run.');
  const statement = db.prepare(sql);
  if (!onlyComments.test(sql.slice(statement.sourceSQL.length))) {
    throw new Problem('Give one statement at a time.');
  }
  return statement;
}

/**
 * @param {Database} db a confined one
 * @param {string} sql
 * @param {import('./rows.mjs').Caps} caps
 * @returns {import('./rows.mjs').Rows}
 */
export function select(db, sql, caps) {
  const refusal = 'Only a SELECT can run here.';
  return explainingErrors(refusal, () => {
    const statement = prepareOne(db, sql);
    const columns = statement.columns().map(({ name }) => name);
    if (columns.length === 0) throw new Problem(refusal);
    statement.setReturnArrays(true);
    statement.setReadBigInts(true);
    const collector = new RowCollector(caps);
    for (const row of statement.iterate()) {
      if (!collector.add(Object.values(row))) break;
    }
    return collector.result(columns);
  });
}

/**
 * @template T
 * @param {string} refusal said of a statement that `confine` forbids
 * @param {() => T} work
 * @returns {T}
 */
export function explainingErrors(refusal, work) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error) || !('code' in error) || error.message === 'out of memory') {
      throw error;
    }
    const isRefused = /^(not authorized|authorization denied|cannot modify)/.test(error.message);
    throw new Problem(isRefused ? refusal : `SQLite says: ${error.message}`);
  }
}

/**
 * What analyses reach for, and SQLite lacks.
 * @param {Database} db
 */
function addFunctions(db) {
  db.function('regexp', { deterministic: true }, (pattern, value) => {
    if (value === null) return null;
    const expression = compilePattern(String(pattern));
    return Number(expression.test(String(value)));
  });
  for (const [name, power] of Object.entries({ variance: 1, stddev: 0.5 })) {
    // Welford's method. An aggregate's state has to be an SQL value, so it is kept as bytes.
    db.aggregate(name, {
      start: () => new Uint8Array(24),
      step(state, value) {
        if (typeof value !== 'number') return state;
        const sums = sumsOf(state);
        const [count = 0, mean = 0, squares = 0] = sums;
        const next = mean + (value - mean) / (count + 1);
        sums.set([count + 1, next, squares + (value - mean) * (value - next)]);
        return state;
      },
      result(state) {
        const [count = 0, , squares = 0] = sumsOf(state);
        return count > 1 ? (squares / (count - 1)) ** power : null;
      },
    });
  }
}

/**
 * @param {unknown} state
 * @returns {Float64Array}
 */
function sumsOf(state) {
  if (state instanceof Uint8Array) return new Float64Array(state.buffer);
  throw new Error('An aggregate lost its state.');
}

/**
 * @param {string} pattern
 * @returns {RegExp}
 */
function compilePattern(pattern) {
  try {
    return new RegExp(pattern, 'u');
  } catch (cause) {
    throw new Problem(`${pattern} is not a valid regular expression.`, { cause });
  }
}
