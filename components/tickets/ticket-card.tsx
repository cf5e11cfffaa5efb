import { LifeBuoy } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { Card } from '@/components/ui/card';
import { briefTicketSchema, ticketPage } from '@/lib/capabilities/tickets/ticket';
import type { CallState } from '@/lib/core/journal/state';
import { StatusBadge } from './status-badge';

const outputSchema = z.union([
  briefTicketSchema.transform((ticket) => [ticket]),
  z.object({ tickets: z.array(briefTicketSchema) }).transform(({ tickets }) => tickets),
]);

export function TicketCard({ call }: { call: CallState }): ReactNode {
  const tickets = outputSchema.safeParse(call.result?.output).data;
  if (!tickets) return null;
  const noAnswer = call.name === 'create_support_ticket' && 'The answer will come to your Inbox.';
  return (
    <Card className="divide-y">
      {tickets.length === 0 && <p className="px-3.5 py-2.5 font-medium">No support tickets</p>}
      {tickets.map(({ id, number, subject, status, answer }) => (
        <Link
          key={id}
          href={ticketPage('user', id)}
          prefetch={false}
          className="flex items-start gap-2.5 px-3.5 py-2.5 -outline-offset-2 hover:bg-muted/60"
        >
          <LifeBuoy className="mt-0.5 size-4 shrink-0 text-muted-foreground" />
          <span className="min-w-0 flex-1 wrap-anywhere">
            Ticket #{number}: {subject}
            <span className="line-clamp-2 text-xs text-muted-foreground">{answer ?? noAnswer}</span>
          </span>
          <StatusBadge status={status} side="user" />
        </Link>
      ))}
    </Card>
  );
}
