import { parentPort, workerData } from 'node:worker_threads';
import { readPage } from './read-page.mjs';

/** @type {import('./read-page.mjs').Download} */
const download = workerData;

parentPort?.postMessage(await readPage(download));
