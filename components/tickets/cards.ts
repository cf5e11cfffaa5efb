import type { Cards } from '@/components/chat/result-card';
import { TicketCard } from './ticket-card';

export const ticketsCards: Cards = {
  create_support_ticket: TicketCard,
  list_support_tickets: TicketCard,
};
