import { withdrawStanding } from '@/lib/core/policy/standing';
import { route } from '@/lib/route';

export const DELETE = route({
  summary: 'Have a tool ask again',
  role: 'member',
  handle: ({ runtime, actor, params }) => withdrawStanding(runtime.db, actor, params.id),
});
