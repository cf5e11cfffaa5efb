import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';
import { ticketTools } from './tools';

export function createTickets(_platform: Platform): Capability {
  return {
    name: 'tickets',
    categories: [{ name: 'tickets', delegated: false, tools: ticketTools }],
  };
}
