import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { abortable } from '../async';
import type { Limits, Outcome } from './serve-job.mjs';

const graceSeconds = 10;

/**
 * Runs a script that calls `serveJob`, in a process with no environment. A thread would not do:
 * one that is inside SQLite cannot be ended, and SQLite's memory limit holds for a whole process.
 */
export async function runIsolated<Answer>(
  script: string,
  job: object,
  limits: Limits,
  signal: AbortSignal,
): Promise<Outcome<Answer>> {
  signal.throwIfAborted();
  const child = spawn(process.execPath, ['--no-warnings', '--max-semi-space-size=8', script], {
    env: { NODE_ENV: 'production' },
    timeout: (limits.seconds + graceSeconds) * 1000,
    killSignal: 'SIGKILL',
  });
  // A process that ends early closes the pipe, and its output says why.
  child.stdin.on('error', () => undefined).end(JSON.stringify({ job, limits }));
  try {
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    const [output, errors] = await abortable(ended, signal);
    const answer = output.split('\n').findLast(Boolean);
    if (answer) return JSON.parse(answer);
    if (child.killed) return { over: 'time' };
    if (/out of memory/.test(errors)) return { over: 'memory' };
    throw new Error(`A process ended without an answer: ${errors.slice(0, 500)}`);
  } finally {
    child.kill('SIGKILL');
  }
}

/** "took over 30 seconds", to follow the name of the work. */
export function describeLimit(over: 'time' | 'memory', limits: Limits): string {
  return over === 'time'
    ? `took over ${limits.seconds} ${limits.seconds === 1 ? 'second' : 'seconds'}`
    : `needed over ${limits.megabytes} MB of memory`;
}
