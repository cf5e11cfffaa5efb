import { z } from 'zod';

const text = z.string().optional();
const flag = z.literal(true).optional();

export const personSchema = z.object({
  id: z.string(),
  handle: z.string(),
  name: z.string(),
  email: text,
  title: text,
  status: text,
  timezone: text,
  /** Left out for an ordinary member. */
  kind: z.enum(['bot', 'guest', 'deactivated']).optional(),
});
export type Person = z.infer<typeof personSchema>;

export const channelSchema = z.object({
  id: z.string(),
  name: z.string(),
  topic: text,
  purpose: text,
  members: z.number().optional(),
  private: flag,
  archived: flag,
  /** People of another organisation are in it. */
  external: flag,
  joined: z.boolean().optional(),
});
export type Channel = z.infer<typeof channelSchema>;

export const fileSchema = z.object({
  id: z.string(),
  name: z.string(),
  size: z.number().optional(),
  from: text,
  url: text,
});
export type SharedFile = z.infer<typeof fileSchema>;

export const messageSchema = z.object({
  ts: z.string(),
  /** On the user's own clock. */
  time: z.string(),
  from: z.string(),
  text: z.string(),
  channel: text,
  channel_id: text,
  thread_ts: text,
  replies: z.number().optional(),
  reactions: z.array(z.string()).optional(),
  files: z.array(fileSchema).optional(),
  edited: flag,
  url: text,
});
export type Message = z.infer<typeof messageSchema>;

export const scheduledSchema = z.object({
  scheduled_id: z.string(),
  channel: z.string(),
  time: z.string(),
  text: z.string(),
});
export type Scheduled = z.infer<typeof scheduledSchema>;
