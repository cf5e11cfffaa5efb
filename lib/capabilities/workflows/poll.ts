import { eq } from 'drizzle-orm';
import type { Core } from '@/lib/core/core';
import { isToolError } from '@/lib/core/tools/tool';
import type { Tx } from '@/lib/platform/db/database';
import { isConnectionError } from '@/lib/platform/db/faults';
import { logError } from '@/lib/platform/log';
import { databaseNow } from '@/lib/platform/schedule/alarm';
import { findUpcomingEvents } from '../calendar/trigger';
import type { Caller, Firing } from '../connections/call';
import { findNewMail } from '../gmail/trigger';
import { hurry } from './advance';
import { actorNow, deactivated } from './owner';
import { type Cause, findRepeat, queueRun, refusalOf, withoutRuns } from './queue-run';
import { lockIfThere } from './rows';
import { type WorkflowRow, workflows } from './schema';
import { pauseAndTell, tell } from './settle';
import { isPolled, type PolledTrigger, type Problem } from './workflow';

const timeoutSeconds = 45;
/** Gmail's search lags behind delivery, so each poll looks again at the last few minutes. */
const overlapMinutes = 10;
/** A provider that is merely unreachable is news only after this long. */
const patienceMinutes = 15;

/**
 * Reads the mailbox or calendar, and queues a run for each thing that has had none. A poll that
 * fails or is cut short leaves `checkedAt` alone, so the next one covers the same time.
 */
export async function poll(core: Core, id: string, stopping: AbortSignal): Promise<void> {
  const [seen] = await core.db.select().from(workflows).where(eq(workflows.id, id));
  if (!seen || seen.paused || stopping.aborted || !isPolled(seen.trigger)) return;
  const actor = await actorNow(core.db, seen);
  const now = await databaseNow(core.db);
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(timeoutSeconds * 1000)]);
  const found =
    actor &&
    (await find({ core, actor, signal }, seen, seen.trigger, now).catch((error: unknown) =>
      problemOf(error, signal),
    ));
  if (stopping.aborted) return;

  await core.db.transaction(async (tx) => {
    const workflow = await lockIfThere(tx, id);
    if (workflow?.armedAt.getTime() !== seen.armedAt.getTime() || workflow.paused) return;
    if (!found) await pauseAndTell(core, tx, workflow, deactivated);
    else if (Array.isArray(found)) await queueNew(core, tx, workflow, found, now);
    else await noteProblem(core, tx, workflow, found, now);
  });
  if (Array.isArray(found) && found.length > 0) await hurry(core, id);
}

function find(
  caller: Caller,
  { id, armedAt, checkedAt }: WorkflowRow,
  trigger: PolledTrigger,
  now: Date,
): Promise<Firing[]> {
  if (trigger.kind === 'event') {
    const wanted = { minutesBefore: trigger.minutes_before, query: trigger.query };
    return findUpcomingEvents(caller, wanted, now);
  }
  const since = Math.max(armedAt.getTime(), (checkedAt?.getTime() ?? 0) - overlapMinutes * 60_000);
  const unseen = (keys: string[]): Promise<string[]> =>
    withoutRuns(caller.core.db, id, 'mail', keys);
  return findNewMail(caller, trigger.query, new Date(since), unseen);
}

function problemOf(error: unknown, signal: AbortSignal): Problem {
  if (isToolError(error)) return { message: error.message, fix: error.fix };
  if (signal.aborted) return { message: `Google did not answer within ${timeoutSeconds} s.` };
  if (!isConnectionError(error)) logError('A trigger could not be checked', error);
  return { message: "The check failed. The server's log says why." };
}

async function queueNew(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  found: Firing[],
  now: Date,
): Promise<void> {
  const { id, trigger } = workflow;
  for (const { key, summary, payload } of found) {
    const cause: Cause = { trigger: trigger.kind, key, summary, payload: JSON.stringify(payload) };
    if (await findRepeat(tx, id, cause)) continue;
    const refusal = await refusalOf(tx, id);
    if (refusal) {
      const message = `${refusal.message} The rest will be taken as there is room.`;
      return noteProblem(core, tx, workflow, { message }, now);
    }
    await queueRun(core, tx, id, cause);
  }
  await tx.update(workflows).set({ checkedAt: now, problem: null }).where(eq(workflows.id, id));
}

async function noteProblem(
  core: Core,
  tx: Tx,
  workflow: WorkflowRow,
  problem: Problem,
  now: Date,
): Promise<void> {
  const wasTold = workflow.problem?.told ?? false;
  const blindFor = now.getTime() - (workflow.checkedAt ?? workflow.armedAt).getTime();
  const isNews = !wasTold && (problem.fix !== undefined || blindFor > patienceMinutes * 60_000);
  if (isNews) await tell(core, tx, workflow, 'needs attention', problem.message);
  await tx
    .update(workflows)
    .set({ problem: { ...problem, told: wasTold || isNews } })
    .where(eq(workflows.id, workflow.id));
}
