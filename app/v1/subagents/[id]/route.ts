import { reportSubagent } from '@/lib/core/subagents/report';
import { deleteRoute, disableRoute } from '@/lib/definition-routes/editing';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read a published subagent by its name, with its Markdown',
  role: 'admin',
  handle: ({ runtime, actor, params }) => reportSubagent(runtime, actor, params.id),
});

export const PATCH = disableRoute('subagent');
export const DELETE = deleteRoute('subagent');
