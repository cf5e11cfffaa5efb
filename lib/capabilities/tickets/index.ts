import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';

export function createTickets(_platform: Platform): Capability {
  return { name: 'tickets' };
}
