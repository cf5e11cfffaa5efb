// Ends its own process at a limit, even when the main thread is busy or the server is gone.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';

/** @type {import('./serve-job.mjs').Limits} */
const { seconds, megabytes } = workerData;

/** @param {'time' | 'memory'} over */
function end(over) {
  try {
    writeSync(1, `${JSON.stringify({ over })}\n`);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

setTimeout(() => end('time'), seconds * 1000);
setInterval(() => process.memoryUsage.rss() > megabytes * 1024 * 1024 && end('memory'), 25);
