import path from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { type Config, whole } from '../config';
import { describeLimit, runIsolated } from './isolated';
import type { Limits } from './serve-job.mjs';

const environment = z.object({ DOCKET_QUERY_SECONDS: whole(1, 600).default(30) });
const inTurn = pLimit(4);

export function queryLimits(config: Config): Limits {
  return { seconds: config.read(environment).DOCKET_QUERY_SECONDS, megabytes: 512 };
}

/** A few run at once, and the rest wait. `script` is relative to the project's root. */
export async function runQuery<Answer>(
  config: Config,
  script: string,
  job: object,
  signal: AbortSignal,
): Promise<{ answer: Answer } | { problem: string } | { limit: string }> {
  const limits = queryLimits(config);
  const file = path.join(/* turbopackIgnore: true */ config.root, script);
  const outcome = await inTurn(() => runIsolated<Answer>(file, job, limits, signal));
  return 'over' in outcome ? { limit: describeLimit(outcome.over, limits) } : outcome;
}
