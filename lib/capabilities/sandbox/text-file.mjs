/** How much of a file decides its encoding. */
export const sampleBytes = 64 * 1024;
const longestLine = 1_000_000;

/**
 * @param {Uint8Array} sample the start of a file
 * @returns {string | undefined} undefined if it is not text
 */
export function encodingOf(sample) {
  if (sample[0] === 0xff && sample[1] === 0xfe) return 'utf-16le';
  if (sample[0] === 0xfe && sample[1] === 0xff) return 'utf-16be';
  if (sample.includes(0) || Buffer.from(sample.subarray(0, 5)).toString() === '%PDF-') {
    return undefined;
  }
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(sample, {
      stream: sample.length >= sampleBytes,
    });
    return 'utf-8';
  } catch {
    return 'windows-1252';
  }
}

/**
 * A file's lines, some at a time, and none if it is not text. A line is cut at a million characters.
 *
 * @param {AsyncIterable<Uint8Array>} source
 * @returns {AsyncGenerator<string[]>}
 */
export async function* linesOf(source) {
  /** @type {TextDecoder | undefined} */
  let decoder;
  let rest = '';
  for await (const chunk of withWholeSample(source)) {
    if (!decoder) {
      const encoding = encodingOf(chunk.subarray(0, sampleBytes));
      if (!encoding) return;
      decoder = new TextDecoder(encoding);
    }
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = (lines.pop() ?? '').slice(0, longestLine);
    yield lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
  }
  rest += decoder?.decode() ?? '';
  if (rest) yield [rest];
}

/**
 * @param {AsyncIterable<Uint8Array>} source
 * @returns {AsyncGenerator<Uint8Array>} the same bytes, with a first chunk that holds the sample
 */
async function* withWholeSample(source) {
  /** @type {Buffer | undefined} */
  let start = Buffer.alloc(0);
  for await (const chunk of source) {
    if (!start) {
      yield chunk;
      continue;
    }
    start = Buffer.concat([start, chunk]);
    if (start.length < sampleBytes) continue;
    yield start;
    start = undefined;
  }
  if (start) yield start;
}
