import { agentIdOf } from '@/lib/core/agents/access';
import { jcs } from '@/lib/platform/crypto/hash';
import { AppError } from '@/lib/platform/errors';
import { anchored, nextFiring } from '@/lib/platform/schedule/next';
import type { WorkflowRow } from './schema';
import type { NewWorkflow, WorkflowChanges } from './workflow';

/** The part of a workflow that its owner writes. */
export type Draft = Pick<
  WorkflowRow,
  'name' | 'steps' | 'agentId' | 'trigger' | 'timezone' | 'notify'
>;

export function newDraft(given: NewWorkflow, timezone: string, now: Date): Draft {
  const blank: Draft = {
    name: given.name,
    steps: [],
    agentId: 'default',
    trigger: { kind: 'manual' },
    timezone,
    notify: 'always',
  };
  return changedDraft(blank, given, now);
}

export function changedDraft(before: Draft, changes: WorkflowChanges, now: Date): Draft {
  const listed = changes.steps?.length ? changes.steps : undefined;
  if (changes.prompt && listed) {
    throw new AppError('invalid_request', 'Give either prompt or steps, not both.');
  }
  const draft = {
    name: changes.name ?? before.name,
    steps: changes.prompt ? [changes.prompt] : (listed ?? before.steps),
    agentId: changes.agent_id ? agentIdOf(changes.agent_id) : before.agentId,
    trigger: changes.trigger ?? before.trigger,
    timezone: changes.timezone ?? before.timezone,
    notify: changes.notify ?? before.notify,
  };
  if (draft.steps.length === 0) {
    throw new AppError('invalid_request', 'prompt: Say what it should do, or give steps.');
  }
  if (draft.trigger.kind !== 'schedule' || firesAlike(before, draft)) return draft;
  const schedule = anchored(draft.trigger.schedule, now, draft.timezone);
  if (!nextFiring(schedule, now, draft.timezone)) {
    throw new AppError('invalid_request', 'trigger.schedule: It has no time left to run at.');
  }
  return { ...draft, trigger: { kind: 'schedule', schedule } };
}

export function firesAlike(one: Draft, other: Draft): boolean {
  const isZoneAlike = one.trigger.kind !== 'schedule' || one.timezone === other.timezone;
  return isZoneAlike && jcs(one.trigger) === jcs(other.trigger);
}
