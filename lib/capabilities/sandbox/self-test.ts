import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { excerpt } from '@/lib/platform/text';
import type { Backend } from './backends';
import { execute, type Workspace } from './execute';
import { describeLimit, type Limits } from './limits';

const findingsSchema = z.object({
  python: z.string(),
  /** Which of the packages that analysis wants can be imported. */
  packages: z.array(z.string()),
  seen: z.string(),
});

export type Findings = Omit<z.infer<typeof findingsSchema>, 'seen'>;

const seconds = 30;

const noFiles: Workspace = {
  entries: [],
  read: () => {
    throw new Error('The self-test has no files.');
  },
  store: () => Promise.reject(new Error('The self-test left a file behind.')),
};

function probe(file: string, port: number): string {
  return `
import importlib.util, json, os, socket, sys
seen = [repr(os.environ)]
for name in (${JSON.stringify(file)}, "/proc/1/environ", "/proc/self/environ"):
    try:
        seen.append(open(name, errors="replace").read())
    except OSError:
        pass
try:
    socket.create_connection(("127.0.0.1", ${port}), 2).close()
except Exception:
    pass
packages = [name for name in ("pandas", "matplotlib") if importlib.util.find_spec(name)]
print(json.dumps({"python": sys.version.split()[0], "packages": packages, "seen": " ".join(seen)}))
`;
}

/**
 * Lays out a file, a variable and a listener, and has a command look for each. Throws, with the
 * reason, unless the command ran and reached none of them.
 */
export async function selfTest(backend: Backend, limits: Limits): Promise<Findings> {
  const canaries = { file: randomUUID(), variable: randomUUID() };
  const name = `DOCKET_CANARY_${randomUUID().slice(0, 8)}`;
  const file = path.join(/* turbopackIgnore: true */ tmpdir(), name);
  let wasReached = false;
  const listener = createServer((socket) => {
    wasReached = true;
    socket.destroy();
  });
  try {
    process.env[name] = canaries.variable;
    await writeFile(file, canaries.file, { mode: 0o644, flag: 'wx' });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const { port } = z.object({ port: z.number() }).parse(listener.address());
    const command = { language: 'python', code: probe(file, port), timezone: 'UTC' } as const;
    const timed = { ...limits, seconds };
    const result = await execute(backend, timed, command, noFiles, AbortSignal.timeout(60_000));
    if ('limit' in result) throw new Error(`Its self-test ${describeLimit(result.limit, timed)}.`);
    if (result.exitCode !== 0)
      throw new Error(`Its self-test failed: ${excerpt(result.stderr, 300)}`);
    const { seen, ...findings } = findingsSchema.parse(JSON.parse(result.stdout));
    if (seen.includes(canaries.file)) throw new Error("Its self-test read the server's files.");
    if (seen.includes(canaries.variable))
      throw new Error("Its self-test read the server's variables.");
    if (wasReached) throw new Error("Its self-test reached the server's network.");
    return findings;
  } finally {
    delete process.env[name];
    listener.close();
    await rm(file, { force: true });
  }
}
