// A model's pattern can take for ever to match, so it is matched in a process that can be ended.
import path from 'node:path';
import { readFrames, wholeBody } from '../../../platform/child/frames.mjs';
import { send, startWatchdog } from '../../../platform/child/inside.mjs';
import { linesOf } from '../text-file.mjs';

/**
 * @typedef {{ paths: string[], glob: string }} GlobRequest
 * @typedef {{ pattern: string, flags: string, most: number }} GrepRequest
 */

const shownCharacters = 300;

await startWatchdog();
const frames = readFrames(process.stdin);
/** @type {GlobRequest | GrepRequest} */
const request = JSON.parse((await wholeBody((await frames.next()).value)).toString());
const answer = 'glob' in request ? glob(request) : await grep(request);
await send({ header: {}, body: Buffer.from(JSON.stringify(answer)) });

/** @param {GlobRequest} request */
function glob({ paths, glob }) {
  return paths.filter((name) => path.posix.matchesGlob(name, glob));
}

/**
 * The files follow the request, one in each frame. Its answer gives their numbers, from 0.
 *
 * @param {GrepRequest} request
 */
async function grep({ pattern, flags, most }) {
  const expression = new RegExp(pattern, flags);
  const matches = [];
  let file = 0;
  for await (const { body } of frames) {
    let line = 0;
    for await (const lines of linesOf(body)) {
      for (const text of lines) {
        line += 1;
        const found = expression.exec(text);
        if (!found) continue;
        if (matches.length === most) return { matches, more: true };
        matches.push({ file, line, text: around(text, found.index) });
      }
    }
    file += 1;
  }
  return { matches, more: false };
}

/**
 * @param {string} text
 * @param {number} index
 */
function around(text, index) {
  if (text.length <= shownCharacters) return text;
  const start = Math.max(0, index - shownCharacters / 3);
  const end = start + shownCharacters;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`.toWellFormed();
}
