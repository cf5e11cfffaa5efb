import { getWorkflow, pageWorkflows } from '@/lib/capabilities/workflows/read';
import { replaceSecret } from '@/lib/capabilities/workflows/secret';
import { newWorkflowSchema } from '@/lib/capabilities/workflows/workflow';
import { insertWorkflow } from '@/lib/capabilities/workflows/write';
import { requireAgent } from '@/lib/core/agents/access';
import { getProfile } from '@/lib/platform/auth/profile';
import { refusingOtherKeys } from '@/lib/platform/http/input';
import { pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List your workflows, newest first',
  role: 'member',
  query: pageQuerySchema,
  handle: ({ runtime, actor, query }) => pageWorkflows(runtime.db, actor, query),
});

export const POST = route({
  summary: "Create a workflow. A webhook's secret is in this answer only",
  role: 'member',
  body: refusingOtherKeys(newWorkflowSchema),
  status: 201,
  async handle({ runtime: core, actor, body }) {
    if (body.agent_id) await requireAgent(core, actor, body.agent_id);
    return core.db.transaction(async (tx) => {
      const { timezone } = await getProfile(tx, actor);
      const id = await insertWorkflow({ core, tx, actor }, body, timezone ?? 'UTC');
      const needsOurs = body.trigger?.kind === 'webhook' || body.trigger?.kind === 'github';
      const secret = needsOurs ? await replaceSecret({ core, tx, actor }, id) : null;
      return { ...(await getWorkflow(tx, actor, id)), secret };
    });
  },
});
