import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { Problem } from '../../../platform/sql/serve-job.mjs';

/**
 * Names come without their namespace's prefix, and `close` has the text since the last tag opened.
 * @typedef {object} Visitor
 * @property {(name: string, attributes: Record<string, string>) => void} open
 * @property {(name: string, text: string) => void} [close]
 */

const maxPartMegabytes = 200;
const chunkBytes = 64 * 1024;

/**
 * One file of a ZIP archive. It is unpacked into a buffer of its declared size, and no further.
 * @param {Buffer} archive
 * @param {string} path
 * @returns {Buffer | undefined}
 */
export function unpack(archive, path) {
  try {
    const [part] = Object.values(
      unzipSync(archive, {
        filter({ name, originalSize }) {
          if (name.toLowerCase() !== path.toLowerCase()) return false;
          if (originalSize <= maxPartMegabytes * 1024 * 1024) return true;
          throw new Problem(`A sheet unpacks to over ${maxPartMegabytes} MB. Save it as CSV.`);
        },
      }),
    );
    return part && Buffer.from(part.buffer, part.byteOffset, part.byteLength);
  } catch (cause) {
    if (cause instanceof Problem) throw cause;
    throw new Problem('It is damaged or incomplete. Save it again.', { cause });
  }
}

/**
 * Parses a piece at each step, so that the caller can hand on what it has found so far.
 * @param {Buffer} xml
 * @param {Visitor} visitor
 * @returns {Generator<void, void>}
 */
export function* parseInSteps(xml, { open, close }) {
  let text = '';
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        text = '';
        open(name.slice(name.indexOf(':') + 1), attributes);
      },
      ontext: (more) => (text += more),
      onclosetag: (name) => close?.(name.slice(name.indexOf(':') + 1), text),
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let at = 0; at < xml.length; at += chunkBytes) {
    parser.write(decoder.decode(xml.subarray(at, at + chunkBytes), { stream: true }));
    yield;
  }
}

/**
 * @param {Buffer | undefined} xml
 * @param {Visitor} visitor
 */
export function parse(xml, visitor) {
  if (xml) Array.from(parseInSteps(xml, visitor));
}
