import { z } from 'zod';

const texts = z.array(z.string()).optional();

/** A message as tools return it and cards show it. Lists have a `snippet`, and reads a `body`. */
export const emailSchema = z.object({
  id: z.string(),
  thread_id: z.string(),
  draft_id: z.string().optional(),
  from: z.string().optional(),
  reply_to: texts,
  to: texts,
  cc: texts,
  bcc: texts,
  subject: z.string(),
  date: z.iso.datetime({ offset: true, precision: -1 }),
  labels: texts,
  message_count: z.number().optional(),
  snippet: z.string().optional(),
  body: z.string().optional(),
  /** Where the rest of a long body starts. */
  next_offset: z.number().optional(),
  attachments: z.array(z.object({ name: z.string(), size: z.string() })).optional(),
});

export type Email = z.infer<typeof emailSchema>;

export const relabelledSchema = z.object({
  changed: z.number(),
  subjects: z.array(z.string()),
});
