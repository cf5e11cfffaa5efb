import { z } from 'zod';
import type { PathEntry } from '@/lib/core/conversations/tree';
import type { Content } from '@/lib/core/files/content';
import { optional } from '@/lib/core/tools/optional';
import type { Overrides } from './reader/load.mjs';

export const describeToolName = 'describe_table';

export const readAsSchema = z.object({
  dates: optional(z.enum(['day_first', 'month_first'])),
  decimal: optional(z.enum(['point', 'comma'])),
  encoding: optional(z.string().max(40)),
  separator: optional(z.string().regex(/^[^"\r\n]$/, 'must be one character')),
  header_row: optional(z.int().min(0)).describe('From 1, or 0 for none'),
  text_columns: optional(z.array(z.string().max(200)).max(1000)),
  keep_all_rows: optional(z.boolean()).describe('Totals and notes too'),
});

const recordSchema = z.object({ version: z.string(), read_as: z.record(z.string(), readAsSchema) });

export function versionOf(content: Content): string {
  return content.sha256.slice(0, 16);
}

/**
 * What the branch last said of how to read these bytes. The journal holds it, as the result of
 * `describe_table`, so it follows branches and replicas, and lapses when the file changes.
 */
export function overridesOf(path: PathEntry[], content: Content): Overrides {
  const records = path.flatMap(({ turn, through }, index) =>
    Object.values(turn.calls).flatMap(({ name, result }) => {
      if (name !== describeToolName || result?.status !== 'ok') return [];
      // The last turn is the running one, and has grown since the path was taken.
      if (index < path.length - 1 && result.seq > through) return [];
      return recordSchema.safeParse(result.output).data ?? [];
    }),
  );
  return records.findLast(({ version }) => version === versionOf(content))?.read_as ?? {};
}
