import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';

export function createSandbox(_platform: Platform): Capability {
  return { name: 'sandbox' };
}
