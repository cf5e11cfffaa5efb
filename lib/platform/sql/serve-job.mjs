// The child's side of `runIsolated`. Plain JavaScript, because Node loads it from here, unbundled.
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';

/** @typedef {{ seconds: number, megabytes: number }} Limits */
/**
 * @template Answer
 * @typedef {{ answer: Answer } | { problem: string } | { over: 'time' | 'memory' }} Outcome
 */

/** A failure that changed nothing, in words for whoever asked. */
export class Problem extends Error {}

/**
 * Answers the job on standard input, and exits.
 * @template Job
 * @param {(job: Job, limits: Limits) => unknown} work
 */
export async function serveJob(work) {
  /** @type {{ job: Job, limits: Limits }} */
  const { job, limits } = JSON.parse(await text(process.stdin));
  const watchdog = new Worker(new URL('watchdog.mjs', import.meta.url), { workerData: limits });
  const outcome = await attempt(() => work(job, limits)).finally(() => watchdog.terminate());
  process.stdout.write(`${JSON.stringify(outcome)}\n`, () => process.exit(0));
}

/**
 * @param {() => unknown} work
 * @returns {Promise<Outcome<unknown>>}
 */
async function attempt(work) {
  try {
    return { answer: await work() };
  } catch (error) {
    if (error instanceof Error && error.message === 'out of memory') return { over: 'memory' };
    if (error instanceof Problem) return { problem: error.message.slice(0, 1000) };
    throw error;
  }
}
