import { findAgent, presentAgent } from '@/lib/core/agents/access';
import { deleteRoute, disableRoute } from '@/lib/definition-routes/editing';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read an agent that you may use',
  role: 'member',
  handle: async ({ runtime, actor, params }) =>
    presentAgent(await findAgent(runtime, actor, params.id)),
});

export const PATCH = disableRoute('agent');
export const DELETE = deleteRoute('agent');
