import { z } from 'zod';
import { getWorkflow } from '@/lib/capabilities/workflows/read';
import { workflowChangesSchema } from '@/lib/capabilities/workflows/workflow';
import {
  deleteWorkflow,
  pauseWorkflow,
  resumeWorkflow,
  updateWorkflow,
} from '@/lib/capabilities/workflows/write';
import { requireAgent } from '@/lib/core/agents/access';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read a workflow',
  role: 'member',
  handle: ({ runtime, actor, params }) => getWorkflow(runtime.db, actor, params.id),
});

export const PATCH = route({
  summary: 'Change, pause or resume a workflow',
  role: 'member',
  body: workflowChangesSchema.extend({ paused: z.boolean().optional() }),
  async handle({ runtime: core, actor, params: { id }, body: { paused, ...changes } }) {
    if (changes.agent_id) await requireAgent(core, actor, changes.agent_id);
    return core.db.transaction(async (tx) => {
      const editor = { core, tx, actor };
      await updateWorkflow(editor, id, changes);
      if (paused !== undefined) await (paused ? pauseWorkflow : resumeWorkflow)(editor, id);
      return getWorkflow(tx, actor, id);
    });
  },
});

export const DELETE = route({
  summary: 'Delete a workflow, and stop its runs',
  role: 'member',
  handle: ({ runtime: core, actor, params }) =>
    core.db.transaction((tx) => deleteWorkflow({ core, tx, actor }, params.id)),
});
