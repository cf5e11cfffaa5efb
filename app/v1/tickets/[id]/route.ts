import { getTicket } from '@/lib/capabilities/tickets/read';
import { replySchema } from '@/lib/capabilities/tickets/ticket';
import { replyToTicket } from '@/lib/capabilities/tickets/write';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read a ticket of yours, with its messages',
  role: 'member',
  handle: ({ runtime, actor, params }) => getTicket(runtime.db, { actor, side: 'user' }, params.id),
});

export const POST = route({
  summary: 'Reply to a ticket of yours, close it, or both',
  role: 'member',
  body: replySchema,
  handle: ({ runtime: core, actor, params, body }) =>
    core.db.transaction((tx) => replyToTicket({ core, tx, actor, side: 'user' }, params.id, body)),
});
