// For a script that `nodeProgram` starts.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { encodeFrame } from './frames.mjs';

/**
 * Ends this process if it outgrows its memory or outlives its parent. That takes a thread of its
 * own, since the main one may be in an endless loop or in native code.
 *
 * @returns {Promise<void>}
 */
export async function startWatchdog() {
  const workerData = { memoryBytes: Number(process.argv[2]), parent: process.ppid };
  const watchdog = new Worker(new URL('watchdog.mjs', import.meta.url), { workerData });
  await once(watchdog, 'message');
  watchdog.unref();
}

/**
 * @param {import('./frames.mjs').Outgoing} frame
 * @returns {Promise<void>}
 */
export async function send(frame) {
  for await (const bytes of encodeFrame(frame)) {
    await new Promise((resolve) => process.stdout.write(bytes, resolve));
  }
}
