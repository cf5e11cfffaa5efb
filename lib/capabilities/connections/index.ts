import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';

export function createConnections(_platform: Platform): Capability {
  return { name: 'connections' };
}
