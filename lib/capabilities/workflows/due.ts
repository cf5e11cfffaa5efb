import { and, eq, sql } from 'drizzle-orm';
import type { Core } from '@/lib/core/core';
import { turns } from '@/lib/core/turns/schema';
import type { Tx } from '@/lib/platform/db/database';
import { afterMissed, type Alarm } from '@/lib/platform/schedule/alarm';
import { nextFiring } from '@/lib/platform/schedule/next';
import { wallClock } from '@/lib/platform/time';
import { setDue } from './alarms';
import { type Cause, findRepeat, queueRun, refusalOf } from './queue-run';
import { isOpenRunOf, lockIfThere } from './rows';
import { type WorkflowRow, workflowRuns } from './schema';

const pollSeconds = 60;
const lateMinutes = 5;

/** Moves the trigger on, unless the alarm is a stale one, and says what is left to do. */
export function takeDue(core: Core, alarm: Alarm): Promise<'advance' | 'poll' | null> {
  return core.db.transaction(async (tx) => {
    const workflow = await lockIfThere(tx, alarm.id);
    if (workflow?.dueAt?.getTime() !== alarm.at.getTime()) return null;
    const { id, trigger, timezone } = workflow;
    const now = await afterMissed(tx, alarm);
    if (trigger.kind !== 'schedule') {
      await setDue(core, tx, id, new Date(now.getTime() + pollSeconds * 1000));
      return 'poll';
    }
    await setDue(core, tx, id, nextFiring(trigger.schedule, now, timezone));
    await fire(core, tx, workflow, alarm.at, now);
    return 'advance';
  });
}

async function fire(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  due: Date,
  now: Date,
): Promise<void> {
  const { id, timezone } = workflow;
  const isLate = now.getTime() - due.getTime() > lateMinutes * 60_000;
  const cause: Cause = {
    trigger: 'schedule',
    key: due.toISOString(),
    summary: isLate
      ? `Late: it was due on ${wallClock(due, timezone).replace('T', ' at ')}`
      : undefined,
  };
  // A server whose clock was set back can come to the same time again.
  if (await findRepeat(tx, id, cause)) return;
  const skipped = (await isBehind(tx, id))
    ? 'The scheduled run before it had not finished.'
    : (await refusalOf(tx, id))?.message;
  await queueRun(core, tx, id, cause, skipped);
}

/** A run that waits for an approval holds nothing up. */
async function isBehind(tx: Tx, workflowId: string): Promise<boolean> {
  const isBusy = sql`coalesce(${turns.status}, 'queued') in ('queued', 'running')`;
  const busy = await tx
    .select({ id: workflowRuns.id })
    .from(workflowRuns)
    .leftJoin(turns, eq(turns.id, workflowRuns.turnId))
    .where(and(isOpenRunOf(workflowId), eq(workflowRuns.trigger, 'schedule'), isBusy));
  return busy.length > 0;
}
