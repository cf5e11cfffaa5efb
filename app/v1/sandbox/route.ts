import { sandboxOf } from '@/lib/capabilities/sandbox/status';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Say which sandbox is in force, why, and how to get a better one',
  role: 'admin',
  handle: ({ runtime }) => sandboxOf(runtime).status(),
});
