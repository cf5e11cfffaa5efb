import { expect, test } from 'vitest';
import { runIsolated } from './isolated';

const script = 'lib/capabilities/tables/query-process.mjs';
const endless = 'with recursive n(i) as (select 1 union all select i + 1 from n)';
const caps = { rows: 3, characters: 5000 };

function run(sql: string, limits: object = {}, signal = new AbortController().signal) {
  const job = { files: [], sql, caps };
  const all = { seconds: 60, megabytes: 200, ...limits };
  return runIsolated({ root: process.cwd(), script, job, limits: all }, signal);
}

test('a query is stopped at its time, its memory, or when its caller stops', async () => {
  expect(await run(`${endless} select count(*) from n`, { seconds: 0.5 })).toEqual({
    limit: 'took over 0.5 s',
  });
  expect(await run(`${endless} select zeroblob(1e6) || i from n order by 1`)).toEqual({
    limit: 'needed over 200 MB of memory',
  });
  await expect(
    run(`${endless} select count(*) from n`, {}, AbortSignal.timeout(50)),
  ).rejects.toThrow('timeout');
});

test('rows are read only up to the caps, and no digit of an id is lost', async () => {
  expect(await run(`${endless} select i, 9007199254740993, 0.1 + 0.2 from n`)).toMatchObject({
    answer: { rows: [1, 2, 3].map((i) => [i, '9007199254740993', 0.3]), truncated: true },
  });
  const long = `${'00'.repeat(1000)}…`;
  expect(await run(`${endless} select hex(zeroblob(9999)) from n`)).toMatchObject({
    answer: { rows: [[long], [long]], truncated: true },
  });
});
