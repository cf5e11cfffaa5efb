import { eq } from 'drizzle-orm';
import type { Core } from '@/lib/core/core';
import type { Tx } from '@/lib/platform/db/database';
import { databaseNow, setAlarm } from '@/lib/platform/schedule/alarm';
import { workflows } from './schema';

export const workflowQueue = 'workflow';

/** An alarm's id is a workflow's, behind this when it is for `advanceAt` and not `dueAt`. */
export const advancePrefix = 'advance:';

export async function setDue(core: Core, tx: Tx, id: string, at: Date | null): Promise<void> {
  await tx.update(workflows).set({ dueAt: at }).where(eq(workflows.id, id));
  if (at) await setAlarm(core.jobs, tx, workflowQueue, { id, at });
}

/** Replaces the alarm before it, so that a workflow has one at a time. */
export async function advanceIn(core: Core, tx: Tx, id: string, seconds: number): Promise<void> {
  const at = new Date((await databaseNow(tx)).getTime() + seconds * 1000);
  await tx.update(workflows).set({ advanceAt: at }).where(eq(workflows.id, id));
  await setAlarm(core.jobs, tx, workflowQueue, { id: advancePrefix + id, at });
}
