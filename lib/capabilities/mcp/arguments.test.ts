import { expect, test } from 'vitest';
import { secretsIn } from './credentials';
import { targetsIn } from './targets';

test('a call is aimed at the addresses in recipient-like arguments, and at URLs in any', () => {
  const targets = targetsIn({
    to: 'Ann <ann@a.example>, bo@b.example',
    message: { ccRecipients: [{ emailAddress: { address: 'zoë@c.example' } }] },
    email: { body: 'Ask dee@d.example, or see (https://d.example/a?b=c).', from: 'me@e.example' },
    total: 'fay@f.example',
    bcc: ['ann@a.example'],
  });
  expect(targets.map(({ kind, value }) => `${kind} ${value}`)).toEqual([
    'address ann@a.example',
    'address bo@b.example',
    'address zoë@c.example',
    'url https://d.example/a?b=c',
  ]);
});

test("of a command's arguments and variables, only what looks like a key is hidden", () => {
  const args = [
    '--api-key',
    'one',
    '--token=two',
    'postgres://me:three@db/x',
    '--no-auth',
    '--root',
    '/srv',
  ];
  const env = { GITHUB_PAT: 'four', DATA_PATH: '/srv/data', DB: 'mysql://me:five@db/x' };
  const hidden = new Set(secretsIn({ headers: {}, args, env }).filter(Boolean));
  expect(hidden).toEqual(new Set(['one', 'two', 'three', 'four', 'five']));
});
