import { z } from 'zod';

const changeSchema = z.object({
  path: z.string(),
  change: z.enum(['created', 'changed', 'deleted']),
  size: z.number().optional(),
});

export type Change = z.infer<typeof changeSchema>;

/** What each tool returns. The cards read results by these. */
export const resultSchemas = {
  run: z.object({
    exit_code: z.number(),
    stdout: z.string(),
    stderr: z.string().optional(),
    files: z.array(changeSchema).optional(),
    more_files: z.number().optional(),
    notes: z.array(z.string()).optional(),
  }),
  read: z.object({
    path: z.string(),
    size: z.number(),
    first_line: z.number(),
    last_line: z.number(),
    next_offset: z.number().optional(),
    note: z.string().optional(),
    text: z.string(),
  }),
  write: changeSchema,
  edit: z.object({ path: z.string(), replacements: z.number() }),
  glob: z.object({
    total: z.number(),
    files: z.array(z.object({ path: z.string(), size: z.number() })),
  }),
  grep: z.object({
    matches: z.array(z.object({ path: z.string(), line: z.number(), text: z.string() })),
    more: z.boolean(),
  }),
};

export type Result<Name extends keyof typeof resultSchemas> = z.infer<(typeof resultSchemas)[Name]>;
