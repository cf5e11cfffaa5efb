import { randomBytes } from 'node:crypto';
import postgres from 'postgres';
import { RowCollector } from '../../../platform/sql/rows.mjs';
import { Problem } from '../../../platform/sql/serve-job.mjs';
import { onlyChanges, ownDatabase } from './engine.mjs';
import { describeRole, describeTables, findDocket } from './postgres-catalog.mjs';

/** @typedef {import('postgres').TransactionSql} Transaction */

/** Postgres refuses more than one statement in a message of the extended protocol. */
const oneStatement = { simple: false };
const onlySelect = 'Only one SELECT can run here.';
const batchRows = 50;
const booleanType = 16;
const bytesType = 17;
const exactTypes = new Set([20, 21, 23, 26, 1700]);
const floatTypes = new Set([700, 701]);

/**
 * Each call has a connection of its own, so no setting, lock or cursor outlives it.
 * @param {string} url
 * @param {import('../../../platform/sql/serve-job.mjs').Limits} limits
 * @returns {import('./engine.mjs').Engine}
 */
export function postgresEngine(url, { seconds }) {
  /**
   * @template T
   * @param {{ writes: boolean, refusal?: string }} purpose
   * @param {(tx: Transaction) => Promise<T>} work
   * @returns {Promise<T>}
   */
  async function transact({ writes, refusal }, work) {
    /** @type {import('postgres').Sql | undefined} */
    let client;
    /** @type {{ value: T } | undefined} */
    let done;
    const rollBack = new Error('A read commits nothing, not even a notification.');
    try {
      client = connect(url);
      await client.begin(writes ? 'read write' : 'read only', async (tx) => {
        await setLimits(tx, seconds);
        // After a first query, Postgres no longer lets the transaction become read-write.
        if ((await tx.unsafe(findDocket)).length > 0) throw new Problem(ownDatabase);
        done = { value: await work(tx) };
        if (!writes) throw rollBack;
      });
    } catch (error) {
      const isRefusal = error instanceof postgres.PostgresError && error.severity === 'ERROR';
      // With no answer to its COMMIT, nobody knows whether a write happened.
      if (writes && done && !isRefusal) throw error;
      if (error !== rollBack) throw explain(error, refusal);
    } finally {
      await client?.end({ timeout: 1 });
    }
    if (!done) throw new Error('The transaction ended before its work.');
    return done.value;
  }

  return {
    check: () => transact({ writes: false }, check),
    describe: (search, most) =>
      transact({ writes: false }, async (tx) => {
        const rows = await tx.unsafe(describeTables, [search, most]);
        const tables = rows.map(({ name, columns, keys, comment }) => ({
          name,
          columns,
          keys,
          comment: comment ?? undefined,
        }));
        return { total: Number(rows[0]?.total ?? 0), tables };
      }),
    select: (sql, caps) =>
      transact({ writes: false, refusal: onlySelect }, (tx) => select(tx, sql, caps)),
    plan: (sql) =>
      transact({ writes: false, refusal: onlyChanges }, async (tx) => {
        const [row] = await runPrepared(tx, sql, 'explain (format json) execute');
        const plan = row?.['QUERY PLAN'][0].Plan;
        if (plan?.['Node Type'] !== 'ModifyTable') throw new Problem(onlyChanges);
        /** @type {Record<string, unknown>[]} */
        const inputs = plan.Plans ?? [];
        const rows = inputs.find((input) => input['Parent Relationship'] === 'Outer')?.[
          'Plan Rows'
        ];
        return { estimate: typeof rows === 'number' ? rows : null };
      }),
    write: (sql) =>
      transact({ writes: true, refusal: onlyChanges }, async (tx) => {
        return { changed: (await runPrepared(tx, sql, 'execute')).count };
      }),
  };
}

/**
 * @param {string} url
 * @returns {import('postgres').Sql}
 */
function connect(url) {
  return postgres(url, {
    max: 1,
    prepare: false,
    fetch_types: false,
    connect_timeout: 8,
    queue_timeout: 8,
    onnotice: () => undefined,
    connection: { application_name: 'docket-assistant' },
  });
}

/**
 * The server's limit comes a little before the process's, since only its answer says for certain
 * that nothing changed. Where it can, the server also drops a statement whose caller has gone.
 * @param {Transaction} tx
 * @param {number} seconds
 */
async function setLimits(tx, seconds) {
  await tx.unsafe(`
    set local statement_timeout = ${Math.round(seconds * 900)};
    set local lock_timeout = '5s';
    set local datestyle = iso;
    select set_config(name, '1000', true) from pg_catalog.pg_settings
    where name = 'client_connection_check_interval' and version() ~ '(x86_64|aarch64).*(linux|darwin)'`);
}

/**
 * The grammar of PREPARE admits no DDL, COPY, CALL, DO, SET or COMMIT.
 * @param {Transaction} tx
 * @param {string} sql
 * @param {string} command
 */
async function runPrepared(tx, sql, command) {
  // Behind a pooler the session lives on, and may still hold the statement of a call that failed.
  const name = `docket_${randomBytes(8).toString('hex')}`;
  await tx.unsafe(`prepare ${name} as\n${sql}`, [], oneStatement);
  const result = await tx.unsafe(`${command} ${name}`);
  await tx.unsafe(`deallocate ${name}`);
  return result;
}

/**
 * A cursor admits only a query with no writable CTE, and the server sends no more than is fetched.
 * @param {Transaction} tx
 * @param {string} sql
 * @param {import('../../../platform/sql/rows.mjs').Caps} caps
 * @returns {Promise<import('../../../platform/sql/rows.mjs').Rows>}
 */
async function select(tx, sql, caps) {
  // A superuser's functions can write files and end sessions even in a read-only transaction.
  await tx.unsafe(`
    select set_config('role', 'pg_read_all_data', true), set_config('row_security', 'off', true)
    from pg_catalog.pg_roles where rolname = 'pg_read_all_data' and current_setting('is_superuser') = 'on'`);
  await tx.unsafe(`declare docket_rows no scroll cursor for\n${sql}`, [], oneStatement);
  const collector = new RowCollector(caps);
  for (;;) {
    const batch = await tx.unsafe(`fetch ${batchRows} from docket_rows`).raw();
    const hasRoom = batch.every((row) =>
      collector.add(row.map((value, index) => valueOf(value, batch.columns[index]?.type ?? 0))),
    );
    if (!hasRoom || batch.length < batchRows) {
      return collector.result(batch.columns.map(({ name }) => name));
    }
  }
}

/**
 * Anything but a number or a truth value stays as Postgres spells it, so no date shifts its zone.
 * @param {Buffer | null} raw
 * @param {number} type
 * @returns {unknown}
 */
function valueOf(raw, type) {
  if (raw === null) return null;
  if (type === bytesType) return `[${(raw.length - 2) / 2} bytes]`;
  const text = raw.toString('utf8', 0, 16_000);
  if (type === booleanType) return text === 't';
  const isExact =
    exactTypes.has(type) && Math.abs(Number(text)) < (text.includes('.') ? 1e13 : 2 ** 53);
  return isExact || floatTypes.has(type) ? Number(text) : text;
}

/**
 * @param {Transaction} tx
 * @returns {Promise<{ version: string, warnings: string[] }>}
 */
async function check(tx) {
  const [role] = await tx.unsafe(describeRole);
  const advice = 'Connect as a role that has only the grants that the assistant needs.';
  const warnings = [];
  if (role?.is_superuser) {
    warnings.push(
      `This role is a superuser, or can become one. Even in a read-only transaction, a crafted query can read and write the database server's files and end sessions. ${advice}`,
    );
  } else if (role?.powers) {
    warnings.push(`This role is in ${role.powers}, which reaches beyond its tables. ${advice}`);
  }
  if (role?.has_dblink) {
    warnings.push('This role can call dblink, whose own connections are not read-only.');
  }
  return { version: `Postgres ${String(role?.version).split(' ')[0]}`, warnings };
}

/**
 * @param {unknown} error
 * @param {string | undefined} refusal what may run, for a statement that the grammar turned away
 * @returns {Problem}
 */
function explain(error, refusal) {
  if (error instanceof Problem) return error;
  if (error instanceof postgres.PostgresError) {
    const isRefused = ['42601', '0A000', '25006', '42P11'].includes(error.code);
    const parts = [
      `Postgres says: ${error.message}.`,
      error.detail,
      error.hint,
      isRefused && refusal,
    ];
    return new Problem(parts.filter(Boolean).join(' '));
  }
  // The driver's own message may quote the address, and that holds the password.
  const first = error instanceof AggregateError ? error.errors[0] : error;
  const code = first instanceof Error && 'code' in first ? String(first.code) : 'no code';
  return new Problem(
    `The database cannot be reached (${code}). Check its address, and that it is running.`,
  );
}
