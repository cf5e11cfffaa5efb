import { isTooDeep, type Json, toJson } from '@/lib/platform/json';
import { scrubSecrets } from '@/lib/platform/scrub';
import { cutText } from '@/lib/platform/text';
import type { CapabilityEvent, Payloads } from '../journal/events';
import type { CallState } from '../journal/state';
import { limits } from './limits';
import { earlierFailuresOf } from './next-move';
import { record, type RunScope } from './scope';

export type Result = Omit<Payloads['tool_returned'], 'call_id'>;

/** With the events that the tool asked to have journaled beside it. */
export type Returned = Result & { events?: CapabilityEvent[] };

/** A tool's value as JSON, within the size that we store. */
export function succeeded(value: unknown): Result {
  if (isTooDeep(value))
    return { status: 'ok', output: '[The result is nested too deeply to keep.]' };
  return { status: 'ok', output: capped(toJson(value)) };
}

export function failed(message: string): Result {
  return { status: 'error', output: capped(message) };
}

export function unknownOutcome(cause: string): Result {
  return {
    status: 'unknown',
    output: `Outcome unknown: ${cause} The action may or may not have happened. Tell the user, and do not repeat it unless they ask.`,
  };
}

function capped(output: Json): Json {
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  if (text.length <= limits.resultCharacters) return output;
  const kept = cutText(text, limits.resultCharacters);
  return `${kept}\n[Cut at ${limits.resultCharacters} characters, from ${text.length}.]`;
}

export function scrubbed({ toolset }: RunScope, result: Result): Result {
  return { ...result, output: scrubSecrets(result.output, toolset.secrets) };
}

export function finishCall(
  scope: RunScope,
  call: CallState,
  { events = [], ...returned }: Returned,
): void {
  const result = scrubbed(scope, returned);
  for (const event of events) record(scope, event);
  const hasFailed = result.status === 'error' || result.status === 'denied';
  const times = hasFailed ? earlierFailuresOf(scope.held.journal.turn, scope.run, call) + 1 : 0;
  const output =
    times >= limits.repeatsBeforeWarning && typeof result.output === 'string'
      ? `${result.output}\nWarning: this same call has now failed ${times} times. Do not repeat it. Change it, or tell the user.`
      : result.output;
  record(scope, { type: 'tool_returned', payload: { call_id: call.id, ...result, output } });
}

export function denial({ cause, reason }: Payloads['approval_decided']): Result {
  const why = {
    user: `The user denied this call${reason ? `, saying: ${reason}` : '.'}`,
    expired: 'Denied: the request for approval expired with no answer.',
    superseded: 'Denied: the user sent a new message and did not approve this call.',
    policy: `Denied by policy, before the user had answered. The rule is: ${reason}`,
    stopped: 'Denied: the run was stopped before this call was approved.',
  };
  return { status: 'denied', output: `${why[cause]}\nIt did not run.` };
}
