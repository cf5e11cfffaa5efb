import { z } from 'zod';
import { requireAgent } from '@/lib/core/agents/access';
import { defineTool, type LocalContext, ToolError } from '@/lib/core/tools/tool';
import { describeFiring } from '@/lib/platform/schedule/describe';
import { excerpt } from '@/lib/platform/text';
import { describeLocalTime } from '@/lib/platform/time';
import { attentionOf } from './describe';
import { changedDraft, newDraft } from './draft';
import { previewOf } from './preview';
import { runNow } from './queue-run';
import { getWorkflow, pageRuns, pageWorkflows } from './read';
import { findWorkflow } from './rows';
import {
  type BriefWorkflow,
  newWorkflowSchema,
  type Workflow,
  workflowChangesSchema,
} from './workflow';
import {
  deleteWorkflow,
  insertWorkflow,
  pauseWorkflow,
  resumeWorkflow,
  updateWorkflow,
} from './write';

const runsShown = 5;

const id = z.string().max(100).describe('From list_workflows');
const byId = z.object({ id });

function brief(workflow: Workflow): BriefWorkflow {
  const [next] = workflow.next_runs;
  return {
    id: workflow.id,
    name: workflow.name,
    trigger: workflow.trigger_text,
    paused: workflow.paused || undefined,
    next_run: next && describeLocalTime(new Date(next), workflow.timezone),
    attention: attentionOf(workflow),
  };
}

async function briefOf({ tx, actor }: LocalContext, id: string): Promise<BriefWorkflow> {
  return brief(await getWorkflow(tx, actor, id));
}

const create = defineTool({
  name: 'create_workflow',
  description:
    'Automate a task: save a prompt or steps that run by themselves, on a recurring schedule, a webhook, new mail, before calendar events, on GitHub or Slack events, or by hand. Results go to the Inbox.',
  input: newWorkflowSchema,
  effect: 'local',
  approval: 'ask',
  rare: true,
  summarize: ({ name }) => `Create the workflow “${name}”`,
  async preview(given, context) {
    if (given.agent_id) await requireAgent(context.core, context.actor, given.agent_id);
    return previewOf(context, newDraft(given, context.timezone, new Date()));
  },
  run: async (given, context) =>
    briefOf(context, await insertWorkflow(context, given, context.timezone)),
});

const list = defineTool({
  name: 'list_workflows',
  description: "List the user's workflows (automations), with their triggers and next runs.",
  input: z.object({}),
  effect: 'read',
  rare: true,
  summarize: () => 'List workflows',
  run: async (_input, { core, actor }) => ({
    workflows: (await pageWorkflows(core.db, actor)).data.map(brief),
  }),
});

const read = defineTool({
  name: 'get_workflow',
  description: "Read a workflow's steps and trigger, and the results of its latest runs.",
  input: byId,
  effect: 'read',
  rare: true,
  source: "a workflow's run",
  summarize: () => 'Read a workflow',
  async run({ id }, { core, actor, timezone }) {
    const workflow = await getWorkflow(core.db, actor, id);
    const { data } = await pageRuns(core.db, actor, id, { limit: runsShown });
    const { steps, trigger, agent_id, notify } = workflow;
    return {
      ...brief(workflow),
      settings: { steps, trigger, agent_id, timezone: workflow.timezone, notify },
      runs: data.map(({ created_at, status, note, result }) => ({
        at: describeFiring(new Date(created_at), timezone, new Date()),
        status,
        note: note ?? undefined,
        result: result ? excerpt(result, 1000) : undefined,
      })),
    };
  },
});

const update = defineTool({
  name: 'update_workflow',
  description: 'Edit a workflow. Give only what changes. A new trigger replaces the old one whole.',
  input: byId.extend(workflowChangesSchema.shape),
  effect: 'local',
  approval: 'ask',
  rare: true,
  summarize: () => 'Change a workflow',
  async preview({ id, ...changes }, context) {
    const { core, actor } = context;
    if (changes.agent_id) await requireAgent(core, actor, changes.agent_id);
    const before = await findWorkflow(core.db, actor, id);
    return previewOf(context, changedDraft(before, changes, new Date()), before);
  },
  async run({ id, ...changes }, context) {
    await updateWorkflow(context, id, changes);
    return briefOf(context, id);
  },
});

const pause = defineTool({
  name: 'pause_workflow',
  description: 'Pause a workflow, so that its trigger starts no more runs.',
  input: byId,
  effect: 'local',
  rare: true,
  summarize: () => 'Pause a workflow',
  async run({ id }, context) {
    await pauseWorkflow(context, id);
    return briefOf(context, id);
  },
});

const resume = defineTool({
  name: 'resume_workflow',
  description: 'Resume a paused workflow.',
  input: byId,
  effect: 'local',
  approval: 'ask',
  rare: true,
  summarize: () => 'Resume a workflow',
  preview: async ({ id }, context) =>
    previewOf(context, await findWorkflow(context.core.db, context.actor, id)),
  async run({ id }, context) {
    await resumeWorkflow(context, id);
    return briefOf(context, id);
  },
});

const run = defineTool({
  name: 'run_workflow',
  description: 'Run a workflow once, now, in the background. get_workflow has the result later.',
  input: byId,
  effect: 'local',
  rare: true,
  summarize: () => 'Run a workflow',
  async run({ id }, context) {
    if (context.path.at(-1)?.turn.accepted.started_by) {
      throw new ToolError("A workflow's run cannot start another run. Do the work in this one.");
    }
    const run_id = await runNow(context, id, { key: `call:${context.callId}` });
    return { ...(await briefOf(context, id)), run_id, status: 'queued' };
  },
});

const remove = defineTool({
  name: 'delete_workflow',
  description: 'Delete a workflow for good, and stop its runs.',
  input: byId,
  effect: 'local',
  approval: 'ask',
  rare: true,
  summarize: () => 'Delete a workflow',
  async preview({ id }, context) {
    const workflow = await findWorkflow(context.core.db, context.actor, id);
    const preview = await previewOf(context, workflow);
    return { ...preview, rows: preview.rows.filter(({ label }) => label !== 'Next') };
  },
  async run({ id }, context) {
    const { name, trigger } = await briefOf(context, id);
    await deleteWorkflow(context, id);
    return { id, name, trigger, deleted: true };
  },
});

export const workflowTools = [create, list, read, update, pause, resume, run, remove];
