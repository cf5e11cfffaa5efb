import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { startApp } from '@/test/app';
import { writeFiles } from '@/test/temp-folder';
import { zipLimits } from './unzip';

const folder = mkdtempSync(path.join(tmpdir(), 'docket-test-'));
const app = await startApp({ DOCKET_SUBAGENTS_DIR: folder });
afterAll(async () => {
  await app.stop();
  rmSync(folder, { recursive: true });
});

const markdown = (name: string, prompt: string, ...lines: string[]) =>
  ['---', `name: ${name}`, 'description: Helps', ...lines, '---', prompt].join('\n');
const post = (target: string, body: unknown) => app.call('POST', `/v1/${target}`, { body });
const get = (target: string) => app.ok('GET', `/v1/${target}`);
const draft = (name: string, text: string, revision: number) =>
  app.call('PUT', `/v1/subagents/${name}/draft`, { body: { text, revision } });
const inForce = async (name: string) =>
  (await app.runtime.subagents.list('default')).find((one) => one.name === name);
const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([file, text]) => [file, strToU8(text)])), {
    level: 0,
  });

test('a draft changes nothing until it is published, and any version can come back', async () => {
  const created = await post('subagent-definitions', { text: markdown('scribe', 'One.') });
  expect(created).toMatchObject({ status: 201, body: { revision: 1, version: null } });
  expect(await inForce('scribe')).toBeUndefined();
  await post('subagents/scribe/publish', { revision: 1, note: 'First' });
  await draft('scribe', markdown('scribe', 'Two.'), 2);
  expect(await inForce('scribe')).toMatchObject({ instructions: 'One.', version: 'v1' });
  expect((await get('subagents/scribe/diff?from=live&to=draft')).diff).toMatch(/-One\.\n\+Two\.$/);

  expect((await post('subagents/scribe/publish', { revision: 3 })).body).toMatchObject({
    version: 'v2',
    draft: null,
  });
  await post('subagents/scribe/rollback', { revision: 4, number: 1 });
  expect(await inForce('scribe')).toMatchObject({ instructions: 'One.', version: 'v3' });
  expect((await get('subagents/scribe/diff?from=v1&to=3')).diff).toBe('');
  const page = await get('subagents/scribe/versions?limit=2');
  expect(page.data).toMatchObject([
    {
      version: 'v3',
      note: 'Rolled back to v1',
      live: true,
      published: { user_id: 'service_admin' },
    },
    { version: 'v2', live: false },
  ]);
  expect((await get(`subagents/scribe/versions?cursor=${page.next_cursor}`)).data).toMatchObject([
    { note: 'First' },
  ]);
  expect((await get('subagents/scribe/versions/2')).text).toContain('Two.');
  expect((await post('subagents/scribe/rollback', { revision: 5, number: 9 })).status).toBe(404);
});

test('of saves from one revision one wins, and the others are told who', async () => {
  const saves = await Promise.all(['A', 'B', 'C'].map((text) => draft('planner', text, 0)));
  expect(saves.map(({ status }) => status).toSorted((one, other) => one - other)).toEqual([
    200, 409, 409,
  ]);
  const { changed } = await get('subagents/planner/definition');
  expect(saves.find(({ status }) => status === 409)?.body.error.message).toContain(
    `${changed.name} changed planner`,
  );
  for (const action of ['publish', 'reset', 'rollback']) {
    expect((await post(`subagents/planner/${action}`, { revision: 0, number: 1 })).status).toBe(
      409,
    );
  }
  expect((await app.call('DELETE', '/v1/subagents/planner?revision=0')).status).toBe(409);
  expect((await post('subagents/planner/publish', { revision: 1 })).status).toBe(422);
  expect((await app.ok('DELETE', '/v1/subagents/planner/draft?revision=1')).draft).toBeNull();
});

test("an upload leaves another admin's draft alone, and marks it as stale", async () => {
  await post('subagents', markdown('shared', 'One.'));
  await draft('shared', markdown('shared', 'Mine.'), 1);
  expect((await post('subagents', markdown('shared', 'One.'))).body.version).toBe('v1');
  expect((await post('subagents', markdown('shared', 'Theirs.'))).body.version).toBe('v2');
  expect((await get('subagents/shared/definition')).draft).toMatchObject({
    text: expect.stringContaining('Mine.'),
    stale: true,
  });
  expect((await post('subagents/shared/publish', { revision: 2 })).status).toBe(409);
});

test('an edit of a file says when the file has changed, and can be reset to it', async () => {
  writeFiles(folder, { 'filed.md': markdown('filed', 'File.') });
  const { body } = await post('subagents/filed/publish', {
    revision: 0,
    text: markdown('filed', 'Edit.'),
  });
  expect(body).toMatchObject({ source: 'database', file: { path: 'filed.md', changed: false } });
  writeFiles(folder, { 'filed.md': markdown('filed', 'Newer file.') });
  expect((await get('subagents/filed/definition')).file.changed).toBe(true);
  expect((await inForce('filed'))?.instructions).toBe('Edit.');
  expect((await post('subagents/filed/reset', { revision: 1 })).body.source).toBe('folder');
  expect((await inForce('filed'))?.instructions).toBe('Newer file.');
});

test('a delete can be undone, and never gives a version number a second meaning', async () => {
  await post('subagents', markdown('brief', 'One.'));
  await app.ok('DELETE', '/v1/subagents/brief');
  expect((await app.call('GET', '/v1/subagents/brief/definition')).status).toBe(404);
  expect((await draft('brief', 'Late.', 1)).body.error.message).toContain('deleted brief');
  const [deleted] = (await get('subagent-definitions')).deleted;
  await post('subagents/brief/rollback', deleted);
  expect(await inForce('brief')).toMatchObject({ instructions: 'One.', version: 'v2' });
});

test('anything but the default agent can be disabled, and anything can be copied', async () => {
  const disable = (target: string, disabled = true) =>
    app.call('PATCH', `/v1/${target}`, { body: { disabled } });
  await disable('subagents/coder');
  expect(await inForce('coder')).toBeUndefined();
  await disable('subagents/coder', false);
  expect(await inForce('coder')).toBeDefined();
  await disable('agents/day-planner');
  expect((await app.call('GET', '/v1/agents/day-planner')).status).toBe(404);
  expect((await disable('agents/default')).status).toBe(409);
  expect((await disable('agents/nobody')).status).toBe(404);

  expect((await post('subagents/coder/duplicate', { id: 'coder-2' })).body.draft.text).toMatch(
    /^---\nname: coder-2\ndescription/,
  );
  expect((await post('agents/default/duplicate', { id: '2' })).body).toMatchObject({
    id: '2',
    name: 'Assistant (copy)',
    version: null,
  });
  expect((await post('subagents/coder/duplicate', { id: 'planner' })).status).toBe(409);
  expect((await post('subagents/coder/duplicate', { id: 'a\ntools: []' })).status).toBe(422);
});

test('validation gives errors and warnings with their lines', async () => {
  const text = markdown(
    'checked',
    'Go.',
    'hooks: x',
    'tools: [list_todos, telepathy]',
    'skills: [flying]',
  );
  expect((await post('subagent-definitions/validate', { text })).body).toMatchObject({
    valid: true,
    problems: [{ line: 4 }, { line: 5, severity: 'warning' }, { line: 6 }],
  });
  expect((await post('subagent-definitions/validate', { text, id: 'other' })).body).toMatchObject({
    valid: false,
    problems: [{ line: 2, severity: 'error' }],
  });
  const yaml =
    'id: a\ninstructions: Go.\ntools: [nope]\nsubagents: [nope]\nskills: [nope]\nmodel: no/pe\naccess: {users: [nope]}';
  const { problems } = (await post('agent-definitions/validate', { text: yaml })).body;
  expect(problems.map(({ line }) => line)).toEqual([3, 4, 5, 6, 7]);
});

test('a zip gives a result for each file, and replaces nothing unless asked', async () => {
  const files = zip({
    'pack/new.md': markdown('fresh', 'New.'),
    'pack/twin.md': markdown('fresh', 'Twin.'),
    'pack/bad.md': markdown('bad', 'Go.', 'tools: [a'),
    'pack/big.md': markdown('big', 'x'.repeat(300_000)),
    'pack/slack.md': markdown('slack', 'Mine.'),
    'pack/README.md': 'About',
    '__MACOSX/pack/._new.md': 'x',
  });
  const results = async (query: string) =>
    (await post(`subagent-definitions/import?${query}`, files)).body.data.map(
      ({ status }) => status,
    );
  expect(await results('')).toEqual(['drafted', 'refused', 'refused', 'refused', 'skipped']);
  expect(await inForce('fresh')).toBeUndefined();
  expect(await results('publish=true&replace=true')).toEqual([
    'published',
    'refused',
    'refused',
    'refused',
    'published',
  ]);
  expect((await inForce('slack'))?.instructions).toBe('Mine.');
});

test('a zip that is cut short, empty or too large is refused whole', async () => {
  const status = async (bytes: Uint8Array) =>
    (await post('subagent-definitions/import', bytes)).status;
  expect(await status(zip({ 'a.md': markdown('cut', 'Go.') }).slice(0, 50))).toBe(422);
  expect(await status(zip({ 'a.txt': 'Hi' }))).toBe(422);
  // Its header gives the packed size as the unpacked one too.
  const bomb = zipSync(
    { 'a.md': deflateRawSync(Buffer.alloc(zipLimits.unpackedBytes + 1)) },
    { level: 0 },
  );
  const [methodOffset, deflated] = [8, 8];
  bomb[methodOffset] = deflated;
  expect(await status(bomb)).toBe(413);
  const many = Array.from({ length: zipLimits.files + 1 }, (_, index) => [`${index}.md`, '']);
  expect(await status(zip(Object.fromEntries(many)))).toBe(413);
});

test('what is exported imports as unchanged', async () => {
  const response = await app.request('GET', '/v1/agent-definitions/export');
  const bytes = new Uint8Array(await response.arrayBuffer());
  expect(strFromU8(unzipSync(bytes)['default.yaml'])).toBe(await get('agents/default/export'));
  const { data } = (await post('agent-definitions/import?replace=true', bytes)).body;
  expect(data.map(({ status }) => status)).toEqual(['unchanged', 'unchanged', 'unchanged']);
  expect((await get('agents/default/definition')).revision).toBe(0);
});
