import { sandboxOf } from '@/lib/capabilities/sandbox/status';
import { route } from '@/lib/route';

export const POST = route({
  summary: "Run the sandbox's self-test again",
  role: 'admin',
  handle: ({ runtime }) => sandboxOf(runtime).recheck(),
});
