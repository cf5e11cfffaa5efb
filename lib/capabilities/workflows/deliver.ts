import { eq } from 'drizzle-orm';
import type { Core } from '@/lib/core/core';
import { AppError, notFound } from '@/lib/platform/errors';
import { readBytes } from '@/lib/platform/http/input';
import { json } from '@/lib/platform/http/responses';
import { readGithubDelivery } from '../github/trigger';
import { readSlackDelivery } from '../slack/trigger';
import { hurry } from './advance';
import { actorNow } from './owner';
import { type Cause, findRepeat, queueRun, refusalOf } from './queue-run';
import { lockIfThere } from './rows';
import { type WorkflowRow, workflows } from './schema';
import { secretOf } from './secret';
import { readStandardDelivery } from './standard-webhook';
import { type HookTrigger, isHook, workflowLimits } from './workflow';

type ProviderTrigger = Exclude<HookTrigger, { kind: 'webhook' }>;

const readers = { github: readGithubDelivery, slack: readSlackDelivery };

/** Checks a delivery's signature and queues its run. Nothing is written for one that fails. */
export async function deliver(core: Core, id: string, request: Request): Promise<Response> {
  const [workflow] = await core.db.select().from(workflows).where(eq(workflows.id, id));
  const actor = workflow && (await actorNow(core.db, workflow));
  if (!actor || !isHook(workflow.trigger)) throw notFound('That webhook');
  const { trigger } = workflow;
  const secret = secretOf(core.vault, workflow);
  if (!secret) {
    throw new AppError(
      'unauthenticated',
      "This webhook has no secret yet. Set one on its workflow's page.",
    );
  }
  const body = await readBytes(request, workflowLimits.deliveryBytes);
  const delivery = { headers: request.headers, body, secret };
  if (trigger.kind === 'webhook') {
    return take(core, workflow, readStandardDelivery(delivery, new Date()));
  }

  const read = await readers[trigger.kind]({ core, actor, signal: request.signal }, delivery);
  if (read.kind === 'refused') throw new AppError('unauthenticated', read.reason);
  if (read.kind === 'challenge') return json({ challenge: read.challenge });
  if (read.kind === 'ignored') return json({ status: 'ignored', reason: read.reason });
  const payload = JSON.stringify(read.payload);
  const { action } = read.payload;
  const event = typeof action === 'string' ? `${read.event}.${action}` : read.event;
  const reason = mismatchOf(trigger, event, payload);
  if (reason) return json({ status: 'ignored', reason });
  return take(core, workflow, {
    trigger: trigger.kind,
    key: read.key,
    summary: read.summary,
    payload,
  });
}

/** `issues` stands for `issues.opened` and every other action of that event. */
function mismatchOf(
  { events, contains = '' }: ProviderTrigger,
  event: string,
  payload: string,
): string | undefined {
  if (events.length > 0 && !events.some((name) => `${event}.`.startsWith(`${name}.`))) {
    return `The workflow does not run on ${event}.`;
  }
  const escaped = JSON.stringify(contains).slice(1, -1);
  return payload.toLowerCase().includes(escaped.toLowerCase())
    ? undefined
    : 'The event does not hold the text that the workflow looks for.';
}

async function take(core: Core, checked: WorkflowRow, cause: Cause): Promise<Response> {
  const { id } = checked;
  const taken = await core.db.transaction(async (tx) => {
    const workflow = await lockIfThere(tx, id);
    if (workflow?.encryptedSecret !== checked.encryptedSecret) {
      throw new AppError('unauthenticated', 'The secret was replaced during this delivery.');
    }
    const earlier = await findRepeat(tx, id, cause);
    if (earlier) return { status: 'repeated', run_id: earlier };
    if (workflow.paused) throw new AppError('conflict', 'This workflow is paused.');
    const refusal = await refusalOf(tx, id);
    if (refusal) throw refusal;
    return { status: 'accepted', run_id: await queueRun(core, tx, id, cause) };
  });
  if (taken.status === 'repeated') return json(taken);
  await hurry(core, id);
  return json(taken, 202);
}
