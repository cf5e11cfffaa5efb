import { existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, expect, test } from 'vitest';
import { loadConfig } from '@/lib/platform/config';
import { calls, startAssistant, steps } from '@/test/assistant';
import { startOutsidePostgres } from '@/test/outside-postgres';
import { callEngine } from './run';

const [{ app, model, decide, lastPrompt }, outside] = await Promise.all([
  startAssistant(),
  startOutsidePostgres(),
]);
const folder = mkdtempSync(path.join(tmpdir(), 'docket-test-'));
const [file, canary] = [path.join(folder, 'shop.sqlite'), path.join(folder, 'canary')];
const tables = `
  create table customers (id integer primary key, name text not null);
  create table orders (id integer primary key, customer_id integer references customers (id), total numeric, day date);
  insert into customers values (1, 'Zoë'), (2, 'Bo');
  insert into orders values (1, 1, 10.5, '2024-01-31'), (2, 1, 4.25, '2024-02-01'), (3, 2, 7, '2024-02-02');`;
await outside.run(`${tables} create sequence counter;
  create function wipe() returns void language sql as 'delete from orders'`);
{
  using db = new DatabaseSync(file);
  db.exec(tables);
}
afterAll(async () => {
  await outside.drop();
  rmSync(folder, { recursive: true });
});

const query = (database: string, sql: string): [string, unknown] => [
  'sql_query',
  { database, sql },
];
const add = (body: object) => app.call('POST', '/v1/databases', { body });

async function run(user_id: string | undefined, ...list: [string, unknown][]) {
  model.script(steps(calls(...list)));
  const turn = await app.chat('Look it up', { user_id });
  const outputs = turn.tool_calls.map(({ output }) => output);
  return { turn, outputs, texts: outputs.map((output) => JSON.stringify(output)) };
}

async function change(name: string, body: object) {
  const { data } = await app.ok('GET', '/v1/databases');
  return app.ok('PATCH', `/v1/databases/${data.find((one) => one.name === name).id}`, { body });
}

test('the tools are absent until an admin adds a database that passes the test', async () => {
  expect((await run(undefined, query('pg', 'select 1'))).texts[0]).toContain(
    'An admin can add one',
  );

  new DatabaseSync(path.join(app.dataDir, 'inner.sqlite')).close();
  symlinkSync(path.join(app.dataDir, 'inner.sqlite'), path.join(folder, 'link'));
  await outside.run('create table installation (secret_check text)');
  const refused = {
    'mysql://127.0.0.1/shop': 'postgres://user',
    [canary]: 'no such file',
    [import.meta.filename]: 'not a database',
    [path.join(folder, 'link')]: "Docket's own database",
    [app.runtime.config.databaseUrl ?? outside.url]: "Docket's own database",
  };
  for (const [connection, cause] of Object.entries(refused)) {
    expect((await add({ name: 'bad', connection })).body.error.message).toContain(cause);
  }
  await outside.run('drop table installation');

  const added = await add({
    name: 'pg',
    connection: `${outside.url}?application_name=private`,
    description: 'Web orders',
  });
  expect(added.body).toMatchObject({ kind: 'postgres', access: 'admins', allow_writes: false });
  expect(added.body.warnings[0]).toContain('superuser');
  expect((await add({ name: 'lite', connection: file })).body.warnings).toEqual([]);
  expect((await add({ name: 'lite', connection: file })).status).toBe(409);
  expect(JSON.stringify(await app.ok('GET', '/v1/databases'))).not.toMatch(/never-shown|private/);
  expect((await app.call('GET', '/v1/databases', { user: 'ann' })).status).toBe(403);
  expect((await app.ok('POST', `/v1/databases/${added.body.id}/test`)).version).toMatch(
    /^Postgres \d+/,
  );
});

test.each(['pg', 'lite'])(
  '%s is described, queried up to the row cap, and drawn',
  async (database) => {
    const totals =
      'select name, sum(total), max(day) from orders join customers c on c.id = customer_id group by 1 order by 2';
    const { turn, outputs } = await run(
      undefined,
      ['sql_schema', { database, search: 'ORD' }],
      query(database, `${totals}; -- by customer`),
      query(
        database,
        'with recursive n(i) as (select 1 union all select i + 1 from n) select i from n',
      ),
      [
        'create_chart',
        { database, type: 'line', title: 'Orders', sql: 'select day, total from orders' },
      ],
    );
    expect(outputs[0].tables).toMatchObject([
      {
        name: 'orders',
        keys: ['PRIMARY KEY (id)', 'FOREIGN KEY (customer_id) REFERENCES customers(id)'],
      },
    ]);
    expect(outputs[0].tables[0].columns).toContain('total numeric');
    expect(outputs[1].rows).toEqual([
      ['Bo', 7, '2024-02-02'],
      ['Zoë', 14.75, '2024-02-01'],
    ]);
    expect([outputs[2].truncated, outputs[2].rows.length]).toEqual([true, 200]);
    expect(turn.artifacts).toMatchObject([{ name: 'orders.svg' }]);
    expect(lastPrompt()).toContain('pg (postgres) Web orders');
  },
);

test('the database itself refuses every write through sql_query', async () => {
  const before = readFileSync(file);
  const inPostgres = {
    'delete from orders': 'Only one SELECT',
    'select 1; commit; delete from orders': 'multiple commands',
    'set transaction read write': 'Only one SELECT',
    'with gone as (delete from orders returning *) select * from gone': 'data-modifying',
    'select wipe()': 'read-only transaction',
    "select set_config('transaction_read_only', 'off', false), wipe()": 'before any query',
    [`copy orders to '${canary}'`]: 'Only one SELECT',
    [`select pg_read_file('${file}')`]: 'permission denied',
  };
  const inSqlite = {
    'delete from orders returning *': 'Only a SELECT',
    'select 1; delete from orders': 'one statement',
    'pragma query_only = off': 'Only a SELECT',
    [`attach '${canary}' as other`]: 'Only a SELECT',
    [`vacuum into '${canary}'`]: 'Only a SELECT',
  };
  const { texts } = await run(
    undefined,
    ...Object.keys(inPostgres).map((sql) => query('pg', sql)),
    ...Object.keys(inSqlite).map((sql) => query('lite', sql)),
    ['sql_execute', { database: 'pg', sql: 'delete from orders' }],
  );
  const causes = [...Object.values(inPostgres), ...Object.values(inSqlite), 'read-only'];
  expect(texts).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(await outside.run('select 1 from orders')).toHaveLength(3);
  expect([readFileSync(file).equals(before), existsSync(canary)]).toEqual([true, false]);
});

test('a member reaches only the databases that name them or their group, charts included', async () => {
  const group = await app.ok('POST', '/v1/groups', {
    body: { name: 'Finance', user_ids: ['ann'] },
  });
  expect(await change('lite', { access: 'named', group_ids: [group.id] })).toMatchObject({
    groups: [{ name: 'Finance' }],
  });
  const chart = (database: string): [string, unknown] => [
    'create_chart',
    { database, type: 'bar', title: 'T', sql: 'select 1, 2' },
  ];
  const ann = await run('ann', query('lite', 'select 1'), query('pg', 'select 1'), chart('pg'));
  expect(ann.turn.tool_calls.map(({ status }) => status)).toEqual(['ok', 'error', 'error']);
  expect(lastPrompt()).not.toContain('Web orders');
  const bob = await run('bob', query('lite', 'select 1'), chart('lite'));
  expect(bob.texts).toEqual(Array(2).fill(expect.stringContaining('No database is open to you')));
});

test.each(['pg', 'lite'])(
  'a write to %s needs the opt-in and an approval, and is all or nothing',
  async (database) => {
    await change(database, { allow_writes: true });
    const execute = (sql: string): [string, unknown] => ['sql_execute', { database, sql }];
    const orFail = database === 'lite' ? 'or fail' : '';
    const { turn, texts } = await run(
      undefined,
      execute('drop table orders'),
      execute('delete from orders; commit'),
      execute('update orders set total = 0 where customer_id = 1'),
      execute(`insert ${orFail} into orders (id, total) values (9, 100), (1, 100)`),
    );
    const total = async () =>
      (await run(undefined, query(database, 'select sum(total) from orders'))).outputs[0].rows;
    expect(texts.slice(0, 2)).toEqual([
      expect.stringContaining('Only one INSERT'),
      expect.stringMatching(/multiple commands|one statement/),
    ]);
    expect(await total()).toEqual([[21.75]]);
    expect(turn.approvals).toHaveLength(2);
    for (const approval of turn.approvals) await decide(approval);
    const done = await app.until(turn.turn_id, 'completed');
    expect(done.tool_calls.slice(2)).toMatchObject([
      { output: { rows_changed: 2 } },
      { status: 'error' },
    ]);
    expect(await total()).toEqual([[7]]);
    await change(database, { allow_writes: false });
  },
);

test('a slow query is stopped', async () => {
  const config = loadConfig({ DOCKET_QUERY_SECONDS: '1', DOCKET_DATA_DIR: app.dataDir });
  const caller = { config, signal: new AbortController().signal };
  const slow = callEngine(caller, outside.url, 'select', 'select pg_sleep(1.5)', {
    rows: 1,
    characters: 100,
  });
  // PGlite has no statement timeout, which leaves it to the process's own.
  await expect(slow).rejects.toThrow(/statement timeout|took over 1 s/);
});
