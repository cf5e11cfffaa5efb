import { awaitStatus, statusQuerySchema } from '@/lib/capabilities/inbox/status';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Count what waits for you. With `after`, a version, wait up to 25 s for a change',
  role: 'member',
  query: statusQuerySchema,
  handle: ({ runtime, actor, query, request }) =>
    awaitStatus(runtime, actor, query.after, request.signal),
});
