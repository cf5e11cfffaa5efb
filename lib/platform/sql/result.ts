import { z } from 'zod';
import type { Caps } from './rows.mjs';

export const sqlSchema = z.string().trim().min(1).max(20_000);

/** What a model is given of one query's result. */
export const answerCaps: Caps = { rows: 200, characters: 60_000 };

export const rowsSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
  truncated: z.boolean(),
});

/** The warning comes before the rows, where shortening a long result cannot lose it. */
export function presentRows({ columns, rows, truncated }: z.infer<typeof rowsSchema>): object {
  const warning = `Only the first ${rows.length} rows are here, and there are more. Count and add up in SQL, or page with LIMIT and OFFSET.`;
  return { truncated, warning: truncated ? warning : undefined, columns, rows };
}
