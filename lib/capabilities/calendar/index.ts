import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';

export function createCalendar(_platform: Platform): Capability {
  return { name: 'calendar' };
}
