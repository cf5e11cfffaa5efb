import { spawn } from 'node:child_process';
import path from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { abortable, waitAtMost } from '../async';
import { CutShort, encodeFrame, type Frame, type Outgoing, readFrames } from './frames.mjs';

export interface Program {
  file: string;
  args: string[];
  /** The user and group to run as. */
  id?: number;
  /** What it can read from descriptors 3, 4 and so on. */
  descriptors?: Uint8Array[];
}

interface Exchange<Answer> {
  input: AsyncIterable<Outgoing> | Iterable<Outgoing>;
  /** Returns undefined if the frames end before the answer. */
  read: (frames: AsyncIterable<Frame>) => Promise<Answer | undefined>;
  /** What to throw when the program dies for want of memory. */
  outOfMemory: () => Error;
  signal: AbortSignal;
}

const keptErrorCharacters = 8000;

/** One of our scripts, under this Node. It begins by calling `startWatchdog`. */
export function nodeProgram(
  root: string,
  script: string,
  memoryBytes: number,
  flags: string[] = [],
): Program {
  const file = path.join(/* turbopackIgnore: true */ root, script);
  return { file: process.execPath, args: ['--no-warnings', ...flags, file, String(memoryBytes)] };
}

/** Runs a program with an empty environment until it has answered. It never outlives the call. */
export async function converse<Answer>(
  { file, args, id, descriptors = [] }: Program,
  { input, read, outOfMemory, signal }: Exchange<Answer>,
): Promise<Answer> {
  signal.throwIfAborted();
  const child = spawn(/* turbopackIgnore: true */ file, args, {
    env: Object.create(null),
    cwd: path.parse(file).root,
    uid: id,
    gid: id,
    stdio: ['pipe', 'pipe', 'pipe', ...descriptors.map(() => 'pipe' as const)],
    windowsHide: true,
  });
  const failure = Promise.withResolvers<never>();
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.on('error', failure.reject);
  // A program that ends with input unread resets its pipe. Unheard, that would end this process.
  for (const stream of child.stdio ?? []) stream?.on('error', () => undefined);

  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      for await (const frame of input) yield* encodeFrame(frame);
    } catch (error) {
      failure.reject(error);
    }
  }

  async function exchange(): Promise<Answer> {
    const { stdin, stdout, stderr } = child;
    if (!stdin || !stdout || !stderr) return failure.promise;
    let complaint = '';
    stderr.setEncoding('utf8').on('data', (text: string) => {
      complaint = (complaint + text).slice(-keptErrorCharacters);
    });
    // A write fails when the program has ended, and how it ended is the thing to report.
    void Promise.allSettled([
      pipeline(bytes, stdin),
      ...descriptors.map(async (content, index) => {
        const descriptor = child.stdio[3 + index];
        if (descriptor instanceof Writable) await pipeline([content], descriptor);
      }),
    ]);
    const answer = await read(readFrames(stdout)).catch((error: unknown) => {
      if (error instanceof CutShort) return undefined;
      throw error;
    });
    if (answer !== undefined) return answer;
    await closed;
    if (/out of memory|memory allocation of/i.test(complaint)) throw outOfMemory();
    const ending = child.signalCode ?? `exit code ${child.exitCode}`;
    const lines = complaint.trim().split('\n');
    const cause = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
    throw new Error(cause || `${path.basename(file)} ended with ${ending}.`);
  }

  try {
    return await abortable(Promise.race([failure.promise, exchange()]), signal);
  } finally {
    child.kill('SIGKILL');
    for (const stream of child.stdio ?? []) stream?.destroy();
    await waitAtMost(closed, 5000);
  }
}
