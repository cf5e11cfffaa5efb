import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';

export function createDocuments(_platform: Platform): Capability {
  return { name: 'documents' };
}
