import { expect, test } from 'vitest';
import { readFault } from './faults';
import { head, label, login, path, ref, repo } from './fields';

const answer = (status: number, headers: object, message = '', errors?: unknown[]) =>
  Object.assign(new Error(message), { response: { status, headers, data: { message, errors } } });

const fixed = (text: string) => ({
  kind: 'refused',
  message: expect.stringContaining(text),
  fix: { href: '/connections#github' },
});

test.each([
  [
    answer(403, { 'x-github-sso': 'required; url=https://sso.example/a' }),
    fixed('https://sso.example/a'),
  ],
  [answer(403, {}, 'acme has enabled OAuth App access restrictions'), fixed('not approved')],
  [answer(404, { 'x-accepted-oauth-scopes': 'repo', 'x-oauth-scopes': '' }), fixed('scope repo')],
  [
    answer(422, {}, 'refusing to update workflow `a.yml` without `workflow` scope'),
    fixed('workflow scope'),
  ],
  [
    answer(
      403,
      { 'x-accepted-github-permissions': 'issues=write' },
      'Resource not accessible by personal access token',
    ),
    fixed('issues=write'),
  ],
  [
    answer(404, { 'x-accepted-oauth-scopes': 'repo', 'x-oauth-scopes': 'gist, repo' }),
    { message: expect.stringContaining('no such thing') },
  ],
  [
    answer(422, {}, 'Validation Failed', [{ field: 'name', code: 'already_exists' }]),
    { message: 'GitHub refused: Validation Failed; name: already_exists' },
  ],
  [answer(403, { 'retry-after': '7' }), { kind: 'rate_limited', seconds: 7 }],
  [answer(403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' }), { seconds: 1 }],
  [answer(403, {}, 'You have exceeded a secondary rate limit'), { seconds: 60 }],
  [{ response: { errors: [{ type: 'FORBIDDEN', message: 'No' }] } }, { kind: 'refused' }],
  [answer(401, {}), { kind: 'unauthorized' }],
  [answer(502, {}), { kind: 'lost' }],
  [new Error('other side closed'), { kind: 'lost' }],
])('failure %# is read for what it means', (error, fault) => {
  expect(readFault(error)).toMatchObject(fault);
});

test('nothing that goes in a path can step out of its place', () => {
  const bad = {
    repo: ['../user', 'ada/..', 'ada/.', 'ada/shop/issues', 'ada/shop?x=1', 'shop'],
    path: ['..', '.', 'a/../b', '/etc', 'a//b', String.raw`a\..\b`],
    ref: ['..', '.', 'a/../b', 'a..b', 'a?b', 'a b', ''],
    head: ['ada:..', 'a:b:c'],
    label: ['..', ' . ', ''],
    login: ['..', 'a/b'],
  };
  const field = { repo, path, ref, head, label, login };
  for (const name of ['repo', 'path', 'ref', 'head', 'label', 'login'] as const) {
    expect(bad[name].filter((value) => field[name].safeParse(value).success)).toEqual([]);
  }
});
