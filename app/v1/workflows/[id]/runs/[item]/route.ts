import { getRun } from '@/lib/capabilities/workflows/read';
import { route } from '@/lib/route';

export const GET = route({
  summary: "Read a workflow's run",
  role: 'member',
  handle: ({ runtime, actor, params }) => getRun(runtime.db, actor, params.id, params.item),
});
