import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFrame, readFrames, wholeBody } from './frames.mjs';
import { createSlots } from './slots';

async function* inPieces(bytes: Buffer, length: number) {
  for (let start = 0; start < bytes.length; start += length)
    yield bytes.subarray(start, start + length);
}

test('frames arrive whole however the stream is cut, and whichever bodies are left unread', async () => {
  const frame = fc.record({
    name: fc.string({ unit: 'binary' }),
    body: fc.uint8Array(),
    isRead: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.array(frame),
    fc.integer({ min: 1, max: 80 }),
    async (sent, length) => {
      const encoded = await Promise.all(
        sent.map(({ name, body }) => Array.fromAsync(encodeFrame({ header: { name }, body }))),
      );
      const unseen = [...sent];
      for await (const received of readFrames(inPieces(Buffer.concat(encoded.flat()), length))) {
        const { name, body, isRead } = unseen.shift()!;
        expect(received.header).toEqual({ name, size: body.length });
        if (isRead) expect(await wholeBody(received)).toEqual(Buffer.from(body));
      }
      expect(unseen).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test.for([
  ['{"size":5}\nab', /cut short/],
  ['{"size":-1}\n', /no size/],
  ['x'.repeat(2_000_000), /too long a header/],
] as const)('a broken stream is an error (%#)', async ([text, cause]) => {
  await expect(Array.fromAsync(readFrames(inPieces(Buffer.from(text), 65_536)))).rejects.toThrow(
    cause,
  );
});

test('work waits for a slot, and never starts once its caller has given up', async () => {
  const inSlot = createSlots(1, 'jobs');
  const gate = Promise.withResolvers<void>();
  const [patient, impatient] = [new AbortController(), new AbortController()];
  const steps: string[] = [];
  const first = inSlot(patient.signal, () => gate.promise.then(() => steps.push('first')));
  const second = inSlot(impatient.signal, async () => steps.push('second'));
  const third = inSlot(patient.signal, async () => steps.push('third'));
  impatient.abort(new Error('Stopped.'));
  await expect(second).rejects.toThrow('Stopped.');
  gate.resolve();
  await Promise.all([first, third]);
  expect(steps).toEqual(['first', 'third']);
});
