import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound } from '@/app/(app)/knowledge/or-not-found';
import { NewTicket } from '@/components/tickets/new-ticket';
import { TicketList } from '@/components/tickets/ticket-list';
import { Page, PageHeader } from '@/components/ui/page';
import { listTickets, ticketQuerySchema } from '@/lib/capabilities/tickets/read';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Support' };

const empty = {
  title: 'No tickets',
  description: 'When something needs an admin, file a ticket here or ask the assistant to.',
};

export default async function TicketsPage(props: {
  searchParams: Promise<object>;
}): Promise<ReactNode> {
  const { runtime, actor } = await requirePage();
  const query =
    ticketQuerySchema.safeParse(await props.searchParams).data ?? ticketQuerySchema.parse({});
  const page = await orNotFound(listTickets(runtime.db, { actor, side: 'user' }, query));
  return (
    <Page className="max-w-3xl">
      <PageHeader
        title="Support"
        description="Your tickets to the admins. Their answers come to your Inbox."
        actions={<NewTicket />}
      />
      <TicketList page={page} side="user" status={query.status} empty={empty} />
    </Page>
  );
}
