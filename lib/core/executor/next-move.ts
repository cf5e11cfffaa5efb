import { jcs } from '@/lib/platform/crypto/hash';
import { type Failure, mainRunId } from '../journal/events';
import { runOf } from '../journal/fold';
import {
  type CallState,
  callsOfRun,
  callsOfStep,
  isAwaitingApproval,
  type RunState,
  type StepState,
  type TurnState,
} from '../journal/state';
import { mayHaveRefusedImages } from '../prompts/images';
import { limits } from './limits';

export interface Ask {
  kind: 'ask';
  model: string;
  waitMs: number;
  /** Set once the provider has said that a prompt of this run was too long. */
  tokenCap: number | null;
}

export type Outcome = { kind: 'done' } | { kind: 'failed'; error: Failure };
export type Move = Ask | Outcome | { kind: 'settle'; calls: CallState[] };

/** Attempts at one step on one model, by the kind of its last failure. Any other kind gets one. */
const attempts: Record<string, number> = {
  rate_limited: 5,
  model_unavailable: 3,
  stream_cut: 3,
  stream_stalled: 2,
  empty_reply: 2,
  context_length: 2,
};
const longestWaitMs = 120_000;

export function openCalls(turn: TurnState, run: RunState): CallState[] {
  const step = run.steps.at(-1);
  const calls = step ? callsOfStep(turn, step) : callsOfRun(turn, run.id);
  return calls.filter((call) => !call.result);
}

/** Whether nothing in the turn can move until someone decides an approval. */
export function isBlocked(turn: TurnState, runId = mainRunId): boolean {
  const calls = openCalls(turn, runOf(turn, runId));
  const isWaiting = (call: CallState): boolean =>
    call.handoff ? isBlocked(turn, call.id) : isAwaitingApproval(call);
  return calls.length > 0 && calls.every(isWaiting);
}

/** What a run does next. It follows from the journal alone, so it is the same after a crash. */
export function nextMove(turn: TurnState, run: RunState, fallback: string | null): Move {
  const calls = openCalls(turn, run);
  if (calls.length > 0) return { kind: 'settle', calls };
  if (turn.accepted.undoes) return { kind: 'done' };

  const answered = run.steps.filter((step) => step.status === 'ok');
  const last = answered.at(-1);
  const lastCalls = last ? callsOfStep(turn, last) : [];
  if (last && lastCalls.length === 0) return { kind: 'done' };

  const stuck = lastCalls.find(
    (call) => hasFailed(call) && earlierFailuresOf(turn, run, call) + 1 >= limits.repeatsBeforeEnd,
  );
  if (stuck) {
    const message = `The model kept making the same failing call to ${stuck.name}.`;
    return { kind: 'failed', error: { code: 'repeated_failure', message } };
  }
  if (answered.length >= run.spec.max_steps) {
    const message = `Stopped at the limit of ${run.spec.max_steps} steps, with no final answer.`;
    return { kind: 'failed', error: { code: 'max_steps', message } };
  }
  return nextAttempt(run, last, fallback);
}

function nextAttempt(
  run: RunState,
  answered: StepState | undefined,
  fallback: string | null,
): Move {
  const tooLong = run.steps.findLast((step) => step.error?.code === 'context_length');
  const tokenCap = tooLong ? Math.floor(tooLong.prompt.estimated_tokens * 0.6) : null;
  // An attempt that our own crash cut off says nothing about the model.
  const failures = run.steps.filter(
    ({ prompt, error }) =>
      prompt.seq > (answered?.prompt.seq ?? 0) && error && error.code !== 'interrupted',
  );
  const latest = failures.at(-1);
  const model = (latest ?? answered)?.prompt.model ?? run.spec.model;
  // The next attempt leaves the images out, so they cannot be blamed twice.
  if (!latest?.error || mayHaveRefusedImages(latest))
    return { kind: 'ask', model, waitMs: 0, tokenCap };

  const { code, message, retryAfterMs } = latest.error;
  const onThisModel = failures.filter((step) => step.prompt.model === model);
  const tries = onThisModel.filter(
    (step) => code !== 'context_length' || step.error?.code === code,
  ).length;
  const backoffMs = code === 'context_length' ? 0 : 400 * 2 ** (tries - 1);
  const waitMs = retryAfterMs ?? backoffMs;
  if (tries < (attempts[code] ?? 1) && waitMs <= longestWaitMs) {
    return { kind: 'ask', model, waitMs, tokenCap };
  }
  if (code in attempts && code !== 'context_length' && fallback && fallback !== model) {
    return { kind: 'ask', model: fallback, waitMs: 0, tokenCap };
  }
  return { kind: 'failed', error: { code, message } };
}

function hasFailed({ result }: CallState): boolean {
  return result?.status === 'error' || result?.status === 'denied';
}

/** In how many steps before its own the same call failed, since it last worked. */
export function earlierFailuresOf(turn: TurnState, run: RunState, call: CallState): number {
  const keyOf = (one: CallState): string => one.rawInput ?? jcs(one.input);
  const key = keyOf(call);
  let count = 0;
  for (const step of run.steps) {
    if (step.ended?.seq === call.seq) break;
    const same = callsOfStep(turn, step).filter(
      (other) => other.name === call.name && keyOf(other) === key,
    );
    if (same.length > 0) count = same.every(hasFailed) ? count + 1 : 0;
  }
  return count;
}
