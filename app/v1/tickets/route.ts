import { listTickets, ticketQuerySchema } from '@/lib/capabilities/tickets/read';
import { newTicketSchema } from '@/lib/capabilities/tickets/ticket';
import { fileTicket } from '@/lib/capabilities/tickets/write';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List your support tickets, newest first',
  role: 'member',
  query: ticketQuerySchema,
  handle: ({ runtime, actor, query }) => listTickets(runtime.db, { actor, side: 'user' }, query),
});

export const POST = route({
  summary: 'File a support ticket',
  role: 'member',
  body: newTicketSchema,
  status: 201,
  handle: ({ runtime: core, actor, body }) =>
    core.db.transaction((tx) => fileTicket({ core, tx, actor }, body)),
});
