import { z } from 'zod';
import { announceChange } from '@/lib/capabilities/inbox/live';
import { markRead } from '@/lib/capabilities/inbox/write';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Mark your Inbox as read: all of it, or what is about one reminder or ticket',
  role: 'member',
  body: z.object({ subject_id: z.string().max(100).optional() }),
  async handle({ runtime, actor, body }) {
    await markRead(runtime.db, actor, body.subject_id);
    announceChange(runtime.bus, actor);
  },
});
