import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool } from '@/lib/core/tools/tool';
import { latestAnswers, listTickets } from './read';
import { type BriefTicket, type Ticket, ticketFields } from './ticket';
import { fileTicket } from './write';

function brief({ id, number, subject, status }: Ticket, answer?: string): BriefTicket {
  return { id, number, subject, status, answer };
}

const create = defineTool({
  name: 'create_support_ticket',
  description:
    "File a support ticket with this Docket's admins, when the user wants a person's help or reports a problem. The answer comes to the user's Inbox.",
  rare: true,
  input: z.object({
    subject: ticketFields.subject,
    description: ticketFields.message.describe('What went wrong or is needed, and what was tried'),
    priority: optional(ticketFields.priority),
  }),
  effect: 'local',
  summarize: ({ subject }) => `File the support ticket “${subject}”`,
  run: async (ticket, context) => brief(await fileTicket(context, ticket)),
});

const list = defineTool({
  name: 'list_support_tickets',
  description: "List the user's latest 20 support tickets, each with its status and last answer.",
  rare: true,
  source: 'a support ticket',
  input: z.object({}),
  effect: 'read',
  summarize: () => 'List support tickets',
  async run(_input, { core: { db }, actor }) {
    const { data } = await listTickets(db, { actor, side: 'user' }, { status: 'all', limit: 20 });
    const answers = await latestAnswers(db, data);
    return { tickets: data.map((ticket) => brief(ticket, answers.get(ticket.id))) };
  },
});

export const ticketTools = [create, list];
