import { z } from 'zod';
import type { Content } from '@/lib/core/files/content';
import { workspacePath } from '@/lib/core/files/names';
import type { Entry } from '@/lib/core/files/workspace';
import { isToolError } from '@/lib/core/tools/tool';
import { converse } from '@/lib/platform/child/converse';
import type { Frame, Outgoing } from '@/lib/platform/child/frames.mjs';
import type { Backend } from './backends';
import { type LimitName, limitNames, type Limits } from './limits';
import { Output } from './output';

export interface Command {
  language: 'python' | 'bash';
  code: string;
  timezone: string;
}

/** The files that a command starts with, and where new bytes go. */
export interface Workspace {
  entries: Entry[];
  read(content: Content): AsyncIterable<Uint8Array>;
  store(bytes: AsyncIterable<Uint8Array>): Promise<Content>;
}

export type Left = Omit<Entry, 'modifiedAt'>;

interface Finished {
  exitCode: number;
  /** The whole workspace as the command left it. */
  entries: Left[];
  /** What a workspace cannot hold: pipes, sockets, and names that are too long or not Unicode. */
  skipped: string[];
}

export type Execution = { stdout: string; stderr: string } & (Finished | { limit: LimitName });

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['started', 'done']) }),
  z.object({ type: z.literal('output'), stream: z.enum(['stdout', 'stderr']) }),
  z.object({ type: z.literal('exited'), code: z.int() }),
  z.object({ type: z.literal('limit'), limit: z.enum(limitNames) }),
  z.object({
    type: z.literal('entry'),
    path: z.string(),
    kind: z.enum(['file', 'folder', 'link', 'special']),
    executable: z.boolean().default(false),
    /** The hash of content that the sandbox was given, in place of its bytes. */
    known: z.string().optional(),
  }),
]);

const environment = {
  PATH: '/usr/bin:/bin:/opt/bin',
  HOME: '/tmp',
  USER: 'sandbox',
  LANG: 'C.UTF-8',
  PYTHONPATH: '/workspace',
  PYTHONUNBUFFERED: '1',
  PYTHONDONTWRITEBYTECODE: '1',
  MPLBACKEND: 'Agg',
  // A thread for each core would use up the process limit on a large machine.
  OPENBLAS_NUM_THREADS: '1',
  OMP_NUM_THREADS: '1',
};

class OverLimit extends Error {
  readonly limit: LimitName;

  constructor(limit: LimitName) {
    super(`Over the ${limit} limit.`);
    this.limit = limit;
  }
}

/**
 * Runs one command in a new sandbox. Files go in and come out as streams and never touch the
 * server's disk. What comes out is trusted no more than the command is.
 */
export async function execute(
  backend: Backend,
  limits: Limits,
  command: Command,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Execution> {
  const output = { stdout: new Output(), stderr: new Output() };
  const clock = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  async function read(frames: AsyncIterable<Frame>): Promise<Finished | undefined> {
    const files = new Collector(workspace, limits);
    let exitCode = 0;
    for await (const frame of frames) {
      const message = messageSchema.parse(frame.header);
      switch (message.type) {
        case 'started':
          timer ??= setTimeout(() => clock.abort(new OverLimit('time')), limits.seconds * 1000);
          break;
        case 'output':
          for await (const bytes of frame.body) {
            output[message.stream].add(bytes);
            const printed = output.stdout.size + output.stderr.size;
            if (printed > limits.outputBytes) throw new OverLimit('output');
          }
          break;
        case 'exited':
          clearTimeout(timer);
          exitCode = message.code;
          break;
        case 'entry':
          await files.add(message, frame);
          break;
        case 'limit':
          throw new OverLimit(message.limit);
        case 'done':
          return { exitCode, entries: files.entries, skipped: files.skipped };
      }
    }
    return undefined;
  }

  const size = workspace.entries.reduce((total, { content }) => total + content.size, 0);
  const ending = await converse(backend(limits, size), {
    input: requestOf(command, workspace, limits),
    read,
    outOfMemory: () => new OverLimit('memory'),
    signal: AbortSignal.any([signal, clock.signal]),
  })
    .catch((error: unknown) => {
      if (error instanceof OverLimit) return { limit: error.limit };
      throw error;
    })
    .finally(() => clearTimeout(timer));
  return { stdout: output.stdout.text, stderr: output.stderr.text, ...ending };
}

function* requestOf(command: Command, workspace: Workspace, limits: Limits): Generator<Outgoing> {
  for (const { path, kind, executable, modifiedAt, content } of workspace.entries) {
    const { size, sha256 } = content;
    const header = { type: 'entry', path, kind, executable, sha256, modified: +modifiedAt };
    yield { header, size, body: workspace.read(content) };
  }
  const { language, code, timezone } = command;
  const header = { type: 'run', language, limits, environment: { ...environment, TZ: timezone } };
  yield { header, body: Buffer.from(code) };
}

type Reported = Extract<z.infer<typeof messageSchema>, { type: 'entry' }>;

class Collector {
  readonly entries: Left[] = [];
  readonly skipped: string[] = [];
  readonly #workspace: Workspace;
  readonly #limits: Limits;
  readonly #known: Map<string, Content>;
  #bytes = 0;

  constructor(workspace: Workspace, limits: Limits) {
    this.#workspace = workspace;
    this.#limits = limits;
    this.#known = new Map(workspace.entries.map(({ content }) => [content.sha256, content]));
  }

  async add({ path, kind, executable, known }: Reported, frame: Frame): Promise<void> {
    const { entries, diskBytes, fileBytes } = this.#limits;
    if (this.entries.length + this.skipped.length >= entries) throw new OverLimit('entries');
    if (kind === 'special' || !isStorable(path)) {
      this.skipped.push(path);
      return;
    }
    const held = known === undefined ? undefined : this.#known.get(known);
    this.#bytes += held?.size ?? frame.size;
    if (this.#bytes > diskBytes) throw new OverLimit('disk');
    if (frame.size > fileBytes) throw new OverLimit('file');
    const content = held ?? (await this.#workspace.store(frame.body));
    this.entries.push({ path, kind, executable, content });
  }
}

function isStorable(path: string): boolean {
  try {
    return path !== '' && workspacePath(path) === path;
  } catch (error) {
    if (isToolError(error)) return false;
    throw error;
  }
}
