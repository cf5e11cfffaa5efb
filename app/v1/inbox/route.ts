import { inboxQuerySchema, listInbox } from '@/lib/capabilities/inbox/read';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List the reminders, workflow results and ticket news in your Inbox, newest first',
  role: 'member',
  query: inboxQuerySchema,
  handle: ({ runtime, actor, query }) => listInbox(runtime.db, actor, query),
});
