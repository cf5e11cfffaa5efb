import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { fileLimits, formatSize, megabyte } from '@/lib/core/files/limits';
import { type Config, whole } from '@/lib/platform/config';

/** For one command, with everything that it starts. */
export interface Limits {
  seconds: number;
  memoryBytes: number;
  /** Threads count. */
  processes: number;
  outputBytes: number;
  diskBytes: number;
  /** For each of `/tmp` and `/dev/shm`. */
  scratchBytes: number;
  fileBytes: number;
  entries: number;
}

export const limitNames = [
  'time',
  'memory',
  'processes',
  'output',
  'disk',
  'scratch',
  'file',
  'entries',
] as const;

export type LimitName = (typeof limitNames)[number];

const modes = ['auto', 'bubblewrap', 'portable', 'off'] as const;

export interface SandboxSettings {
  mode: (typeof modes)[number];
  /** Commands at once, in this process. */
  concurrency: number;
  limits: Limits;
}

const variables = z.object({
  DOCKET_SANDBOX: z
    .string()
    .toLowerCase()
    .pipe(z.enum(modes, { error: 'must be auto, bubblewrap, portable or off' }))
    .default('auto'),
  DOCKET_SANDBOX_SECONDS: whole(1, 1800).default(120),
  DOCKET_SANDBOX_MEMORY_MB: whole(256, 65_536).default(1024),
  DOCKET_SANDBOX_CONCURRENCY: whole(1, 256).default(
    Math.min(4, Math.max(2, availableParallelism())),
  ),
});

export function readSandboxSettings(config: Config): SandboxSettings {
  const given = config.read(variables);
  return {
    mode: given.DOCKET_SANDBOX,
    concurrency: given.DOCKET_SANDBOX_CONCURRENCY,
    limits: {
      seconds: Math.min(given.DOCKET_SANDBOX_SECONDS, config.toolSeconds),
      memoryBytes: given.DOCKET_SANDBOX_MEMORY_MB * megabyte,
      processes: 128,
      outputBytes: 16 * megabyte,
      diskBytes: fileLimits.workspaceBytes,
      scratchBytes: 128 * megabyte,
      fileBytes: fileLimits.fileBytes,
      entries: fileLimits.workspaceEntries,
    },
  };
}

/** What the command did, as the end of "It was stopped because it …". */
export function describeLimit(name: LimitName, limits: Limits): string {
  return {
    time: `ran for over ${limits.seconds} s`,
    memory: `used over ${formatSize(limits.memoryBytes)} of memory`,
    processes: `had over ${limits.processes} processes and threads at once`,
    output: `printed over ${formatSize(limits.outputBytes)}`,
    disk: `filled the workspace, which holds ${formatSize(limits.diskBytes)}`,
    scratch: `filled a temporary folder, which holds ${formatSize(limits.scratchBytes)}`,
    file: `made a file of over ${formatSize(limits.fileBytes)}`,
    entries: `made too many files: the workspace holds ${limits.entries}`,
  }[name];
}
