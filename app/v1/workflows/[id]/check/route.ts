import { poll } from '@/lib/capabilities/workflows/poll';
import { getWorkflow } from '@/lib/capabilities/workflows/read';
import { isPolled } from '@/lib/capabilities/workflows/workflow';
import { AppError } from '@/lib/platform/errors';
import { route } from '@/lib/route';

export const POST = route({
  summary: "Look for a workflow's new mail or upcoming events now",
  role: 'member',
  async handle({ runtime, actor, params, request }) {
    const { id, trigger, paused } = await getWorkflow(runtime.db, actor, params.id);
    if (!isPolled(trigger)) {
      throw new AppError('conflict', 'This workflow watches neither mail nor a calendar.');
    }
    if (paused) throw new AppError('conflict', 'This workflow is paused.');
    await poll(runtime, id, request.signal);
    return getWorkflow(runtime.db, actor, id);
  },
});
