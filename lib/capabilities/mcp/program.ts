import { type ChildProcess, spawn } from 'node:child_process';
import { statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { waitAtMost } from '@/lib/platform/async';
import type { Program } from './endpoint';
import { maxResponseBytes, tooLarge } from './send';

/** What a program needs to find its own files. No setting or key of Docket's is among them. */
const inherited = ['PATH', 'HOME', 'LANG', 'TMPDIR'];
const graceSeconds = 2;
const keptErrorLength = 20_000;
const newline = 0x0a;

/** Waits for its input to close, as it does even when Docket is killed, then ends a process group. */
const watch = `read _; kill -s TERM -- "-$1" && sleep ${graceSeconds} && kill -s KILL -- "-$1"`;

export interface Running {
  write(line: string): void;
  /** Resolves, with the reason, once the process has ended or has failed to start. */
  ended: Promise<Error>;
  /** Ends the process, and whatever it started. */
  stop(): Promise<void>;
}

export function startProgram(program: Program, onLine: (line: string) => void): Running {
  const cwd = program.cwd ?? tmpdir();
  if (!statSync(/* turbopackIgnore: true */ cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error('Its working folder does not exist');
  }
  const base = Object.fromEntries(inherited.map((name) => [name, process.env[name]]));
  const child = spawn(/* turbopackIgnore: true */ program.command, program.args, {
    cwd,
    env: { NODE_ENV: 'production', ...base, ...program.env },
    detached: true,
  });
  const release = watchOver(child);
  const ended = Promise.withResolvers<Error>();
  let errorText = '';

  child.on('error', (error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ENOENT' ? 'was not found' : `could not start (${error.code})`;
    ended.resolve(new Error(`Its command ${cause}`));
  });
  child.on('exit', release);
  child.on('close', (code, signal) => {
    // The first line may have been cut, in the middle of a secret.
    const lines = errorText.split('\n').slice(errorText.length < keptErrorLength ? 0 : 1);
    const said = lines.filter((line) => /^\S/.test(line)).slice(-4);
    ended.resolve(
      new Error(`Its process ended with ${signal ?? `code ${code}`}. ${said.join(' ')}`),
    );
  });
  // A write fails only once the process has stopped reading, and `ended` then says why.
  child.stdin.on('error', release);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errorText = (errorText + text).slice(-keptErrorLength);
  });

  let parts: Buffer[] = [];
  let size = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    let rest = chunk;
    for (let end = rest.indexOf(newline); end >= 0; end = rest.indexOf(newline)) {
      onLine(Buffer.concat([...parts, rest.subarray(0, end)]).toString());
      [parts, size, rest] = [[], 0, rest.subarray(end + 1)];
    }
    parts.push(rest);
    size += rest.length;
    if (size <= maxResponseBytes) return;
    ended.resolve(new Error(tooLarge));
    child.stdout.destroy();
    release();
  });

  return {
    write: (line) => void child.stdin.write(`${line}\n`),
    ended: ended.promise,
    async stop() {
      child.stdin.end();
      release();
      await waitAtMost(ended.promise, (graceSeconds + 1) * 1000);
    },
  };
}

/** Returns what ends the child's group. Launchers such as npx leave the real server as a grandchild. */
function watchOver(child: ChildProcess): () => void {
  if (child.pid === undefined) return () => undefined;
  const watcher = spawn('/bin/sh', ['-c', watch, 'sh', String(child.pid)], {
    env: { NODE_ENV: 'production', PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.unref();
  let isWatching = true;
  watcher.on('error', () => (isWatching = false));
  return () => {
    if (isWatching) watcher.stdin.destroy();
    else child.kill();
  };
}
