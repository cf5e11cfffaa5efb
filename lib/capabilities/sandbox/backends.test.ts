import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { megabyte } from '@/lib/core/files/limits';
import type { Entry } from '@/lib/core/files/workspace';
import { loadConfig } from '@/lib/platform/config';
import { tempFolder } from '@/test/temp-folder';
import { type Backend, type BackendName, bubblewrap, portable } from './backends';
import { chooseBackend } from './choose';
import { execute, type Workspace } from './execute';
import { type Limits, readSandboxSettings } from './limits';

const config = loadConfig({});
const { limits } = readSandboxSettings(config);
const setUp = (name: BackendName) => ({ bubblewrap, portable })[name](config);

// Asked of bubblewrap itself, so that a fault of ours cannot pass for a machine that lacks it.
const { status, stderr, error } = spawnSync('bwrap', [
  '--unshare-all',
  '--unshare-user',
  '--disable-userns',
  '--ro-bind',
  '/',
  '/',
  '--proc',
  '/proc',
  'true',
]);
const lacksBubblewrap = status !== 0 && !process.env.CI;
const whyNot = `bubblewrap cannot run here, so it was NOT tested: ${error?.message ?? String(stderr)}`;

function session(name: BackendName, backend = setUp(name)) {
  const stored = new Map<string, Buffer>();
  const workspace: Workspace = {
    entries: [],
    async *read({ id }) {
      yield stored.get(id)!;
    },
    async store(source) {
      const bytes = await buffer(source);
      const id = randomUUID();
      stored.set(id, bytes);
      return { id, size: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') };
    },
  };
  async function run(
    language: 'bash' | 'python',
    code: string,
    lower: Partial<Limits> = {},
    signal = AbortSignal.timeout(50_000),
  ) {
    const command = { language, code, timezone: 'Asia/Tokyo' };
    const result = await execute(backend, { ...limits, ...lower }, command, workspace, signal);
    if ('entries' in result) {
      workspace.entries = result.entries.map((entry): Entry => ({
        ...entry,
        modifiedAt: new Date(),
      }));
    }
    return result;
  }
  return {
    stored,
    bash: run.bind(null, 'bash'),
    python: run.bind(null, 'python'),
    files: () =>
      Object.fromEntries(
        workspace.entries.map(({ path, kind, content }) => [
          path,
          `${kind} ${String(stored.get(content.id))}`,
        ]),
      ),
  };
}

async function canaries() {
  const secret = randomUUID();
  const folder = tempFolder({ 'canary.txt': secret });
  // Open to every user, so that only the sandbox stands in the way.
  chmodSync(folder, 0o777);
  chmodSync(path.join(folder, 'canary.txt'), 0o666);
  vi.stubEnv('DOCKET_TEST_CANARY', secret);
  const reached = vi.fn((socket) => socket.destroy());
  const listener = createServer(reached).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    listener.close();
  });
  const { port } = listener.address() as AddressInfo;
  return { secret, folder, file: path.join(folder, 'canary.txt'), port, reached };
}

describe.for(['bubblewrap', 'portable'] as const)('%s', (name) => {
  const check = (title: string, body: () => Promise<void>) =>
    test(title, ({ skip }) => {
      skip(name === 'bubblewrap' && lacksBubblewrap, whyNot);
      return body();
    });

  check('keeps files, folders, links and modes from one command to the next', async () => {
    const box = session(name);
    const first =
      await box.bash(`mkdir -p empty 'a b'; echo 'N = 21' > lib.py; echo 日本 > 'a b/é.txt'
      printf '#!/bin/bash\\necho ran\\n' > go.sh; chmod +x go.sh; ln -s 'a b/é.txt' link
      echo gone > /tmp/t; echo oops > /dev/stderr; exit 3`);
    expect(first).toMatchObject({ exitCode: 3, stdout: '', stderr: 'oops\n' });
    const before = box.stored.size;
    const second = await box.bash(
      './go.sh; cat link; ls -d empty; ls /tmp/t; date +%z; rm link; rmdir empty; mv go.sh went.sh',
    );
    expect(second.stdout).toBe('ran\n日本\nempty\n+0900\n');
    expect(Object.keys(box.files()).toSorted()).toEqual(['a b/é.txt', 'lib.py', 'went.sh']);
    expect(box.stored.size).toBe(before);

    const code =
      'import lib\nf = open("out.txt", "w")\nf.write("""é\nb""")\nprint(lib.N * 2, "日本")\n1 / 0';
    const third = await box.python(code);
    expect(third).toMatchObject({ exitCode: 1, stdout: '42 日本\n' });
    expect(third.stderr).toMatch(
      /^Traceback.*\n {2}File "\/tmp\/main.py", line 6.*ZeroDivisionError/s,
    );
    expect(box.files()['out.txt']).toBe('file é\nb');
  });

  check(
    "reaches none of the server's files, variables or listeners, even through links",
    async () => {
      const { secret, folder, file, port, reached } = await canaries();
      const box = session(name);
      const first =
        await box.bash(`ln -s ${file} to-file; ln -s ${folder} to-folder; ln -s ../../..${file} up
      cat ${file} to-file up /proc/*/environ; env; ls ${config.root}/package.json
      (echo hi > /dev/tcp/127.0.0.1/${port}); curl -s http://127.0.0.1:${port}/
      python3 - <<'END'
import os, socket, urllib.request
print(os.environ)
for attempt in (
    lambda: open("${file}").read(),
    lambda: open("/host${file}").read(),
    lambda: socket.create_connection(("127.0.0.1", ${port}), 2).send(b"hi"),
):
    try:
        print(attempt())
    except Exception:
        print("refused")
END`);
      expect(first.stdout).toContain('refused\nrefused\nrefused\n');
      expect(first.stdout).not.toContain('package.json');
      expect(box.files()['to-file']).toBe(`link ${file}`);
      const second = await box.bash('cat to-file up; echo x > to-file; echo x > to-folder/new.txt');

      expect(JSON.stringify([first, second, box.files()])).not.toContain(secret);
      expect(readFileSync(file, 'utf8')).toBe(secret);
      expect(existsSync(path.join(folder, 'new.txt'))).toBe(false);
      expect(reached).not.toHaveBeenCalled();
    },
  );

  check('names the limit that stopped a command', async () => {
    const { bash, python } = session(name);
    const small = { diskBytes: megabyte, scratchBytes: megabyte, fileBytes: 500_000, entries: 20 };
    const grow = (times: number) =>
      `set -e; echo 123456789 > a; for i in $(seq ${times}); do cat a a > b; mv b a; done`;
    const results = [
      await bash('while true; do :; done', { seconds: 0.3 }),
      await python('kept = [b"x" * 5_000_000 for _ in range(80)]\nwhile True: pass', {
        memoryBytes: 256 * megabyte,
      }),
      await bash('seq 50000', { outputBytes: 100_000 }),
      await bash(grow(19), small),
      await bash(grow(16), small),
      await bash('touch $(seq 30)', small),
    ];
    const names = results.map((result) => ('limit' in result ? result.limit : result));
    expect(names).toEqual(['time', 'memory', 'output', 'disk', 'file', 'entries']);
    expect(results[2]?.stdout).toMatch(/^1\n2\n.*KB left out/s);
  });
});

describe('bubblewrap alone', () => {
  const check = (title: string, body: () => Promise<void>) =>
    test(title, ({ skip }) => {
      skip(lacksBubblewrap, whyNot);
      return body();
    });

  check('adds up processes, their memory, and files that take no room', async () => {
    const { bash } = session('bubblewrap');
    const hog = `python3 -c 'import time; kept = b"x" * 40_000_000; time.sleep(40)'`;
    const results = [
      await bash('for i in $(seq 30); do sleep 40 & done; wait', { processes: 20 }),
      await bash(`${hog} & ${hog} & ${hog}; wait`, { memoryBytes: 100 * megabyte }),
      await bash('truncate -s 1T sparse'),
      await bash('cat /dev/zero > /tmp/zeros', { scratchBytes: megabyte }),
    ];
    expect(results).toMatchObject(
      ['processes', 'memory', 'disk', 'scratch'].map((limit) => ({ limit })),
    );
  });

  check(
    'leaves out special files and names that cannot be stored, and ends what is left running',
    async () => {
      const box = session('bubblewrap');
      const result = await box.bash(`mkfifo pipe; touch $'bad\\xff' $'two\\nlines' ./-rf
      mkdir -p locked $(printf 'deeper/%.0s' $(seq 200)); echo kept > locked/a; chmod 0 locked/a locked
      sleep 40 & echo started`);
      expect(result).toMatchObject({ exitCode: 0, stdout: 'started\n' });
      expect(result).toHaveProperty('skipped', [
        'bad\udcff',
        'pipe',
        expect.stringMatching(/^deeper/),
      ]);
      expect(box.files()).toEqual({
        '-rf': 'file ',
        'two\nlines': 'file ',
        'locked/a': 'file kept\n',
      });
    },
  );

  check(
    'gives a command no power over its supervisor, the system, stray descriptors or uncounted memory',
    async () => {
      const withStrayDescriptor: Backend = (...given) => {
        const program = setUp('bubblewrap')(...given);
        return { ...program, descriptors: [...program.descriptors!, Buffer.from('stray')] };
      };
      const { stdout } = await session('bubblewrap', withStrayDescriptor)
        .bash(`kill -INT 1; kill -KILL 1; whoami
      ls /proc/1/fd || echo shielded; touch /usr/bin/x || touch /x || touch /dev/x || echo read-only
      python3 -c 'import os; os.memfd_create("m")' || echo filtered; ls /proc/self/fd | wc -l`);
      expect(stdout).toBe('sandbox\nshielded\nread-only\nfiltered\n4\n');
    },
  );

  check("hides Docket's own folders, even among the system's", async () => {
    const list = 'ls /usr/share/doc';
    const hiding = bubblewrap({ ...config, dataDir: '/usr/share/doc' });
    expect((await session('bubblewrap').bash(list)).stdout).not.toBe('');
    expect(await session('bubblewrap', hiding).bash(list)).toMatchObject({
      exitCode: 0,
      stdout: '',
    });
  });

  check('stops when the turn does', async () => {
    const running = session('bubblewrap').bash('sleep 40', {}, AbortSignal.timeout(200));
    await expect(running).rejects.toThrow(/aborted/);
  });

  check(
    'is refused when its self-test finds a way out, and the portable one is taken',
    async () => {
      const withArguments =
        (...extra: string[]): Backend =>
        (...given) => {
          const program = setUp('bubblewrap')(...given);
          return {
            ...program,
            args: program.args.toSpliced(program.args.indexOf('--chdir'), 0, ...extra),
          };
        };
      const choose = (mode: 'auto' | 'bubblewrap', backend: Backend) =>
        chooseBackend({ mode, limits }, (name) => (name === 'portable' ? setUp(name) : backend));

      expect(await choose('auto', withArguments())).toMatchObject({
        chosen: { name: 'bubblewrap' },
        refused: [],
      });
      expect(await choose('auto', withArguments('--share-net'))).toMatchObject({
        chosen: { name: 'portable' },
        refused: [{ backend: 'bubblewrap', reason: expect.stringContaining("server's network") }],
      });
      const folder = tempFolder();
      chmodSync(folder, 0o755);
      vi.stubEnv('TMPDIR', folder);
      onTestFinished(() => void vi.unstubAllEnvs());
      expect(await choose('bubblewrap', withArguments('--ro-bind', folder, folder))).toEqual({
        refused: [{ backend: 'bubblewrap', reason: expect.stringContaining("server's files") }],
      });
    },
  );
});
