/**
 * What a child process and its parent say to each other: a line of JSON, then `size` bytes.
 *
 * @typedef {{ header: object, body?: Uint8Array } | { header: object, size: number, body: AsyncIterable<Uint8Array> }} Outgoing
 * @typedef {{ header: unknown, size: number, body: AsyncIterable<Buffer> }} Frame
 */

const longestHeader = 1024 * 1024;

/** The sender ended in the middle of a frame. */
export class CutShort extends Error {}

/**
 * @param {Outgoing} frame
 * @returns {AsyncGenerator<Uint8Array>}
 */
export async function* encodeFrame(frame) {
  const size = 'size' in frame ? frame.size : (frame.body?.length ?? 0);
  yield Buffer.from(`${JSON.stringify({ ...frame.header, size })}\n`);
  if ('size' in frame) yield* frame.body;
  else if (frame.body?.length) yield frame.body;
}

/**
 * A body is streamed, and whatever is left of it is skipped when the next frame is asked for.
 *
 * @param {AsyncIterable<Buffer>} source
 * @returns {AsyncGenerator<Frame>}
 */
export async function* readFrames(source) {
  const chunks = source[Symbol.asyncIterator]();
  /** @type {Buffer} */
  let held = Buffer.alloc(0);
  let unread = 0;

  async function fill() {
    const next = await chunks.next();
    if (!next.done) held = held.length > 0 ? Buffer.concat([held, next.value]) : next.value;
    return !next.done;
  }

  async function take() {
    if (held.length === 0 && !(await fill())) throw new CutShort('A message was cut short.');
    const piece = held.subarray(0, unread);
    held = held.subarray(piece.length);
    unread -= piece.length;
    return piece;
  }

  async function* body() {
    while (unread > 0) yield await take();
  }

  for (;;) {
    while (!held.includes('\n')) {
      if (held.length > longestHeader) throw new Error('A message has too long a header.');
      if (!(await fill())) return;
    }
    const end = held.indexOf('\n');
    const header = JSON.parse(held.toString('utf8', 0, end));
    held = held.subarray(end + 1);
    unread = header?.size;
    if (!Number.isSafeInteger(unread) || unread < 0) throw new Error('A message has no size.');
    yield { header, size: unread, body: body() };
    while (unread > 0) await take();
  }
}

/**
 * @param {Frame} frame
 * @returns {Promise<Buffer>}
 */
export async function wholeBody({ size, body }) {
  const whole = Buffer.allocUnsafeSlow(size);
  let filled = 0;
  for await (const piece of body) filled += piece.copy(whole, filled);
  return whole;
}
