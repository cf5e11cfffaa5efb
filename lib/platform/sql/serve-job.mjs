// The child's side of `runIsolated`. Plain JavaScript, because Node loads it from here, unbundled.
import { readFrames, wholeBody } from '../child/frames.mjs';
import { send, startWatchdog } from '../child/inside.mjs';

/** @typedef {{ seconds: number, megabytes: number }} Limits */

/** A failure that changed nothing, in words for whoever asked. */
export class Problem extends Error {}

/**
 * Answers the job on standard input. Any error but a `Problem` ends the process.
 * @template Job
 * @param {(job: Job, limits: Limits) => unknown} work
 */
export async function serveJob(work) {
  await startWatchdog();
  const frame = await readFrames(process.stdin).next();
  /** @type {{ job: Job, limits: Limits }} */
  const { job, limits } = JSON.parse(String(await wholeBody(frame.value)));
  let outcome;
  try {
    outcome = { answer: await work(job, limits) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    outcome = { problem: error.message.slice(0, 1000) };
  }
  await send({ header: {}, body: Buffer.from(JSON.stringify(outcome)) });
}
