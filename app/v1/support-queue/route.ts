import { listTickets, ticketQuerySchema } from '@/lib/capabilities/tickets/read';
import { route } from '@/lib/route';

export const GET = route({
  summary: "List everyone's support tickets, newest first",
  role: 'admin',
  query: ticketQuerySchema,
  handle: ({ runtime, actor, query }) => listTickets(runtime.db, { actor, side: 'support' }, query),
});
