import { afterAll, beforeAll, expect, test } from 'vitest';
import { chunks } from '@/lib/core/files/schema';
import { type ObedientApp, startObedientApp } from '@/test/obedient-app';

let docket: ObedientApp;
beforeAll(async () => {
  docket = await startObedientApp();
});
afterAll(() => docket.stop());

/** The results of these calls, made in one step of one turn. */
async function results(fields: object, ...calls: [name: string, input: object][]) {
  const turn = await docket.turn(
    calls.map(([name, input]) => ({ name, input })),
    { ...fields },
  );
  return turn.tool_calls.map(({ status, output }) =>
    status === 'ok' ? output : `${status}: ${output}`,
  );
}

async function upload(name: string, bytes: BlobPart) {
  const body = new FormData();
  body.set('file', new File([bytes], name));
  return (await docket.app.ok('POST', '/v1/files', { body })).id;
}

test('code works on an attachment, and its result is handed over', async () => {
  const file_ids = [await upload('día 1.txt', '3\n4\n')];
  const code =
    'open("sum.txt", "w").write(str(sum(map(int, open("día 1.txt")))))\nprint("done")\nimport absent';
  const [python, bash, saved] = await results(
    { file_ids },
    ['run_python', { code }],
    ['run_bash', { command: 'echo " total" >> sum.txt; rm día*' }],
    ['save_artifact', { path: '/workspace/sum.txt', name: 'Total' }],
  );
  expect(python).toEqual({
    exit_code: 1,
    stdout: 'done\n',
    stderr: expect.stringContaining("No module named 'absent'"),
    files: [{ path: 'sum.txt', change: 'created', size: 1 }],
    notes: [expect.stringContaining('Nothing can be installed')],
  });
  expect(bash.files).toEqual([
    { path: 'sum.txt', change: 'changed', size: 8 },
    { path: 'día 1.txt', change: 'deleted' },
  ]);
  expect(saved.artifact.name).toBe('Total.txt');
  expect(await docket.app.ok('GET', saved.artifact.url)).toBe('7 total\n');
});

test('files are written, edited, read and searched', async () => {
  const edit = (old_string: string, rest = {}): [string, object] => [
    'file_edit',
    { path: 'src/a.py', old_string, new_string: '$& = 2\nz', ...rest },
  ];
  const [written, , twice, missing, edited, all, read, page, found, listed] = await results(
    {},
    ['file_write', { path: './src//a.py', content: 'x = 1\r\ny = 1\r\nÉnd\r\n' }],
    ['file_write', { path: 'notes.md', content: 'the end' }],
    edit('= 1'),
    edit('nowhere'),
    edit('x = 1\ny'),
    edit(' = ', { new_string: '=', replace_all: true }),
    ['file_read', { path: 'src/a.py' }],
    ['file_read', { path: 'src/a.py', offset: 2, limit: 1 }],
    ['grep', { pattern: '[ée]nd$', ignore_case: true, glob: '*.py' }],
    ['glob', { pattern: '**/*.{py,txt}' }],
  );
  expect(written).toEqual({ path: 'src/a.py', change: 'created', size: 20 });
  expect(twice).toMatch(/^error: old_string is in "src\/a.py" 2 times/);
  expect(missing).toMatch(/^error: old_string is not in/);
  expect([edited.replacements, all.replacements]).toEqual([1, 2]);
  expect(read).toEqual({
    path: 'src/a.py',
    size: 17,
    first_line: 1,
    last_line: 3,
    text: '$&=2\nz=1\nÉnd',
  });
  expect(page).toMatchObject({ text: 'z=1', next_offset: 3 });
  expect(found).toEqual({ matches: [{ path: 'src/a.py', line: 3, text: 'Énd' }], more: false });
  expect(listed).toEqual({ total: 1, files: [{ path: 'src/a.py', size: 17 }] });
});

test('the file tools take long, binary and old files, and never leave the workspace', async () => {
  const long = Array.from({ length: 60_000 }, (_, index) => `日本 ${index + 1}`).join('\n');
  const file_ids = [
    await upload('long.log', long),
    await upload('blob.bin', new Uint8Array([110, 0, 1])),
    await upload('old.log', Buffer.from('café au lait', 'latin1')),
  ];
  const [, end, old, many, ...refused] = await results(
    { file_ids },
    ['run_bash', { command: 'ln -s /etc up; ln -s /etc/passwd link' }],
    ['file_read', { path: 'long.log', offset: 59_999 }],
    ['file_read', { path: 'old.log' }],
    ['grep', { pattern: '\\p{sc=Han} \\d+00$' }],
    ['file_read', { path: 'blob.bin' }],
    ['file_read', { path: '../secret' }],
    ['file_read', { path: 'link' }],
    ['save_artifact', { path: 'up/passwd' }],
    ['file_write', { path: 'up/new', content: '' }],
    ['grep', { pattern: '(' }],
  );
  expect(end.text).toBe('日本 59999\n日本 60000');
  expect(old).toMatchObject({
    text: 'café au lait',
    note: expect.stringContaining('Windows-1252'),
  });
  expect([many.matches.length, many.matches.at(-1).line, many.more]).toEqual([200, 20_000, true]);
  const causes = [
    'is not text',
    'outside the workspace',
    'no file "link"',
    'no file "up/passwd"',
    'both a file and a folder',
    'Invalid regular expression',
  ];
  expect(refused).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

test("a workspace is one user's and one chat's, and goes when the chat does", async () => {
  const mine = { user_id: 'ana', session_id: 'work' };
  const list: [string, object] = ['run_bash', { command: 'ls' }];
  const isStored = async () =>
    (await docket.app.runtime.db.select().from(chunks)).some(({ bytes }) =>
      bytes.includes('made-42'),
    );
  await results(mine, ['run_bash', { command: 'echo made-$((6 * 7)) > mine.txt' }]);
  expect(await results({ ...mine, user_id: 'ben' }, list)).toMatchObject([{ stdout: '' }]);
  expect(await results({ ...mine, session_id: 'other' }, list)).toMatchObject([{ stdout: '' }]);
  expect(await isStored()).toBe(true);
  await docket.app.ok('DELETE', '/v1/sessions/work', { user: 'ana' });
  await expect.poll(isStored, { timeout: 20_000 }).toBe(false);
});

test('a workspace follows its chat to another process, and the admin sees which sandbox is in force', async () => {
  const chat = { session_id: 'moving' };
  await results(chat, ['run_bash', { command: 'mkdir d; echo kept > d/a' }]);
  expect((await docket.app.call('GET', '/v1/sandbox', { user: 'ana' })).status).toBe(403);

  await docket.app.restart({ DOCKET_SANDBOX: 'portable' });
  expect(await results(chat, ['run_bash', { command: 'cat d/a' }])).toMatchObject([
    { stdout: 'kept\n' },
  ]);
  expect(await docket.app.ok('GET', '/v1/sandbox')).toMatchObject({
    backend: 'portable',
    packages: [],
    advice: { text: expect.stringContaining('unset DOCKET_SANDBOX') },
  });

  await docket.app.restart({ DOCKET_SANDBOX: 'off' });
  expect(
    await results(chat, ['run_bash', { command: 'ls' }], ['file_read', { path: 'd/a' }]),
  ).toMatchObject([expect.stringContaining('this server has no sandbox'), { text: 'kept' }]);
  expect(await docket.app.ok('POST', '/v1/sandbox/check')).toMatchObject({
    mode: 'off',
    backend: null,
  });
});

test('a command or a search that goes over a limit says so, and changes nothing', async () => {
  await docket.app.restart({ DOCKET_SANDBOX: 'auto', DOCKET_SANDBOX_SECONDS: '1' });
  const [[, search], [command, listed]] = await Promise.all([
    results(
      {},
      ['file_write', { path: 'a', content: `${'a'.repeat(60)}!` }],
      ['grep', { pattern: '^(a+)+$' }],
    ),
    results({}, ['run_bash', { command: 'touch half-done; sleep 50' }], ['glob', {}]),
  ]);
  expect(search).toMatch(/^error: The search took over 1 s/);
  expect(command).toMatch(/^error: The command was stopped because it ran for over 1 s/);
  expect(listed).toEqual({ total: 0, files: [] });
});
