import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';

/** @type {{ memoryBytes: number, parent: number }} */
const { memoryBytes, parent } = workerData;

setInterval(() => {
  const isTooLarge = process.memoryUsage.rss() > memoryBytes;
  // The words of V8's own failure, so that the parent looks for one thing.
  if (isTooLarge) writeSync(2, 'out of memory\n');
  if (isTooLarge || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, 25);
parentPort?.postMessage('watching');
