import { stopRun } from '@/lib/capabilities/workflows/queue-run';
import { route } from '@/lib/route';

export const POST = route({
  summary: "Stop a workflow's run, or drop one that is queued",
  role: 'member',
  handle: ({ runtime: core, actor, params }) =>
    core.db.transaction((tx) => stopRun({ core, tx, actor }, params.id, params.item)),
});
