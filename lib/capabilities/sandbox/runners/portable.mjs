// The portable sandbox's process. It answers as supervisor.py does, from files that are only in memory.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { z } from 'zod';
import { readFrames, wholeBody } from '../../../platform/child/frames.mjs';
import { send, startWatchdog } from '../../../platform/child/inside.mjs';
import { createShell, Files } from './portable-shell.mjs';

const workspace = '/workspace';

const entrySchema = z.object({
  path: z.string(),
  kind: z.enum(['file', 'folder', 'link']),
  executable: z.boolean(),
  modified: z.number(),
  sha256: z.string(),
});
const runSchema = z.object({
  language: z.enum(['python', 'bash']),
  environment: z.record(z.string(), z.string()),
  limits: z.object({ outputBytes: z.number() }),
});

await startWatchdog();
const fs = new Files({}, { maxTotalBytes: Number(process.argv[3]) });
for (const folder of [workspace, '/tmp']) fs.mkdirSync(folder, { recursive: true });
/** @type {Set<string>} */
const known = new Set();

for await (const frame of readFrames(process.stdin)) {
  const entry = entrySchema.safeParse(frame.header).data;
  const body = await wholeBody(frame);
  if (entry) await unpack(entry, body);
  else await run(runSchema.parse(frame.header), body.toString());
}

/**
 * @param {z.infer<typeof entrySchema>} entry
 * @param {Buffer} body
 */
async function unpack({ path: name, kind, executable, modified, sha256 }, body) {
  const target = `${workspace}/${name}`;
  known.add(sha256);
  if (kind === 'folder') return fs.mkdir(target, { recursive: true });
  if (kind === 'link') return fs.symlink(body.toString(), target);
  const metadata = { mode: executable ? 0o755 : 0o644, mtime: new Date(modified) };
  fs.writeFileSync(target, new Uint8Array(body.buffer), undefined, metadata);
}

/**
 * @param {z.infer<typeof runSchema>} request
 * @param {string} code
 */
async function run({ language, environment, limits }, code) {
  if (language === 'python') fs.writeFileSync('/tmp/main.py', code);
  const shell = createShell(fs, environment);
  await send({ header: { type: 'started' } });
  const result = await shell
    .exec(language === 'python' ? 'python3 /tmp/main.py' : code, { rawScript: true })
    .catch((error) => ({ stdout: '', stderr: `bash: ${error.message}\n`, exitCode: 1 }));
  for (const stream of /** @type {const} */ (['stdout', 'stderr'])) {
    const body = Buffer.from(result[stream].slice(0, limits.outputBytes + 1));
    await send({ header: { type: 'output', stream }, body });
  }
  if (result.stderr.includes('filesystem byte limit exceeded')) {
    return send({ header: { type: 'limit', limit: 'disk' } });
  }
  await send({ header: { type: 'exited', code: result.exitCode } });
  await report();
  await send({ header: { type: 'done' } });
}

async function report() {
  const paths = fs.getAllPaths().filter((name) => name.startsWith(`${workspace}/`));
  const parents = new Set(paths.map((name) => path.posix.dirname(name)));
  /** @type {Set<string>} links, and whatever is beneath one */
  const links = new Set();
  for (const name of paths.toSorted()) {
    const entry = { type: 'entry', path: name.slice(workspace.length + 1) };
    // A copy or a move can leave a file beneath a link, where nothing can reach it.
    const status = await fs.lstat(name).catch(() => undefined);
    if (!status || links.has(path.posix.dirname(name))) {
      links.add(name);
      await send({ header: { ...entry, kind: 'special' } });
    } else if (status.isDirectory) {
      if (!parents.has(name)) await send({ header: { ...entry, kind: 'folder' } });
    } else if (status.isSymbolicLink) {
      links.add(name);
      const body = Buffer.from(await fs.readlink(name));
      await send({ header: { ...entry, kind: 'link' }, body });
    } else {
      const body = await fs.readFileBuffer(name);
      const sha256 = createHash('sha256').update(body).digest('hex');
      const header = { ...entry, kind: 'file', executable: (status.mode & 0o100) !== 0 };
      await send(known.has(sha256) ? { header: { ...header, known: sha256 } } : { header, body });
    }
  }
}
