import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { abortable } from '@/lib/platform/async';
import type { Failure, Reading, Report } from './readers/reading.mjs';

export type Outcome = { reading: Reading } | { failure: Failure };

export interface ReadOptions {
  /** The folder that holds `lib/`. */
  root: string;
  /** Another reader's worker, from `root`. It reports as ours does. */
  script?: string;
  seconds: number;
  megabytes: number;
  signal: AbortSignal;
  /** Called a few times a second, with a share from 0 to 1. */
  onProgress: (share: number) => Promise<void>;
}

const fileReader = 'lib/capabilities/knowledge/readers/worker.mjs';
const watchMilliseconds = 250;

/** Reads a file in a thread of its own, which is ended if it takes too long or too much memory. */
export async function readInWorker(
  file: { bytes: Uint8Array; filename: string },
  { root, script = fileReader, seconds, megabytes, signal, onProgress }: ReadOptions,
): Promise<Outcome> {
  // Asked for in this way, the worker's file is left alone by the bundler.
  const threads = process.getBuiltinModule('node:worker_threads');
  const worker: Worker = Reflect.construct(threads.Worker, [
    path.join(/* turbopackIgnore: true */ root, script),
    { workerData: file, execArgv: [], resourceLimits: { maxOldGenerationSizeMb: megabytes } },
  ]);
  const tooLarge = overLimit('too_large', `${megabytes} MB of memory`);
  const outcome = Promise.withResolvers<Outcome>();
  const over = new AbortController();
  let share = 0;

  worker.on('message', (report: Report) => {
    if ('progress' in report) share = report.progress;
    else outcome.resolve(report);
  });
  worker.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') outcome.resolve(tooLarge);
    else outcome.reject(error);
  });
  worker.on('exit', () => outcome.reject(new Error('The reader ended without an answer.')));
  const timer = setTimeout(
    () => outcome.resolve(overLimit('too_slow', `${seconds} seconds`)),
    seconds * 1000,
  );

  // The heap's limit does not count buffers, and that is where a compressed stream unpacks to.
  async function watch(): Promise<Outcome> {
    for (;;) {
      await sleep(watchMilliseconds, undefined, { signal: over.signal });
      const memory = await worker.getHeapStatistics().catch(() => undefined);
      if (memory && memory.external_memory > megabytes * 1024 * 1024) return tooLarge;
      if (!over.signal.aborted) await onProgress(share);
    }
  }

  try {
    return await abortable(Promise.race([outcome.promise, watch()]), signal);
  } finally {
    clearTimeout(timer);
    over.abort();
    await worker.terminate();
  }
}

function overLimit(code: Failure['code'], limit: string): Outcome {
  const message = `Reading the file took over ${limit}. Split it into parts, or save it again.`;
  return { failure: { code, message } };
}
