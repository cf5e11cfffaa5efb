import { z } from 'zod';
import { changeItem } from '@/lib/capabilities/inbox/write';
import { route } from '@/lib/route';

export const PATCH = route({
  summary: 'Mark a notification as read or unread',
  role: 'member',
  body: z.object({ read: z.boolean() }),
  handle: ({ runtime, actor, params, body }) =>
    changeItem(runtime, actor, params.id, body.read ? 'read' : 'unread'),
});

export const DELETE = route({
  summary: 'Dismiss a notification',
  role: 'member',
  async handle({ runtime, actor, params }) {
    await changeItem(runtime, actor, params.id, 'dismissed');
  },
});
