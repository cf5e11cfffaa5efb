import { and, eq, isNotNull } from 'drizzle-orm';
import { conversations } from '@/lib/core/conversations/schema';
import type { Core } from '@/lib/core/core';
import type { TurnRow } from '@/lib/core/turns/schema';
import type { Tx } from '@/lib/platform/db/database';
import { notify } from '../inbox/notify';
import { getRun } from './read';
import { type WorkflowRow, workflowRuns, workflows } from './schema';
import { workflowLimits, workflowPage } from './workflow';
import { pauseWorkflow } from './write';

/** Tells the owner how a run ended, and counts failures. Returns the workflow as it then stands. */
export async function settleRun(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  runId: string,
  { status, conversationId }: Pick<TurnRow, 'status' | 'conversationId'>,
): Promise<WorkflowRow> {
  await reportRun(core, tx, workflow, runId, conversationId);
  await tx.update(workflowRuns).set({ stage: 'settled' }).where(eq(workflowRuns.id, runId));
  if (status === 'stopped') return workflow;

  const failures = status === 'failed' ? workflow.failures + 1 : 0;
  await tx.update(workflows).set({ failures }).where(eq(workflows.id, workflow.id));
  if (failures < workflowLimits.failuresInARow) return { ...workflow, failures };
  await pauseAndTell(core, tx, workflow, `It was paused after ${failures} failed runs in a row.`);
  return { ...workflow, failures, paused: true };
}

async function reportRun(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  runId: string,
  conversationId: string,
): Promise<void> {
  // The lock keeps a result from reaching the Inbox just after its chat was erased.
  const [chat] = await tx
    .select({ id: conversations.id })
    .from(conversations)
    .where(and(eq(conversations.id, conversationId), isNotNull(conversations.sessionId)))
    .for('share');
  if (!chat) return;
  const run = await getRun(tx, workflow, workflow.id, runId);
  const hasFailed = run.status === 'failed';
  if (!hasFailed && (run.status !== 'completed' || workflow.notify === 'failures')) return;
  await notify(core, tx, workflow, {
    kind: 'workflow',
    title: `${workflow.name} ${hasFailed ? 'failed' : 'finished'}`,
    body: (hasFailed ? run.note : run.result) ?? '',
    href: `/chat/${run.session_id}`,
    conversationId,
  });
}

export async function pauseAndTell(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  reason: string,
): Promise<void> {
  if (!(await pauseWorkflow({ core, tx, actor: workflow }, workflow.id, reason))) return;
  await tell(core, tx, workflow, 'is paused', reason);
}

/** News of the workflow itself, such as "is paused". */
export function tell(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  news: string,
  body: string,
): Promise<void> {
  const title = `${workflow.name} ${news}`;
  return notify(core, tx, workflow, {
    kind: 'workflow',
    title,
    body,
    href: workflowPage(workflow.id),
  });
}
