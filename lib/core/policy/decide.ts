import { jcs } from '@/lib/platform/crypto/hash';
import type { JsonObject } from '@/lib/platform/json';
import { type PathEntry, standingCalls, type TurnTree } from '../conversations/tree';
import type { TracedTarget } from '../journal/events';
import { type CallState, inputOf } from '../journal/state';
import type { Tool } from '../tools/tool';
import { holdsPrivateData } from './trace-targets';

export type Verdict = { kind: 'allow' } | { kind: 'ask' | 'deny'; reason: string };

type Ruled = Pick<Tool, 'name' | 'effect' | 'approval'>;

/** What holds for a tool, whatever has happened in the conversation. */
export function ruleFor({ effect, approval }: Ruled): Verdict {
  if (approval === 'deny') return { kind: 'deny', reason: 'An admin has blocked this tool.' };
  if (approval === 'allow' || effect === 'read') return { kind: 'allow' };
  if (effect === 'local' && approval !== 'ask') return { kind: 'allow' };
  if (effect === 'local') return { kind: 'ask', reason: 'It needs your approval.' };
  return { kind: 'ask', reason: 'It acts outside Docket, so it needs your approval.' };
}

/** Decides one call. `path` ends with the turn that makes it. */
export function decide(
  tool: Ruled,
  { input, targets }: { input: JsonObject; targets: TracedTarget[] },
  tree: TurnTree,
  path: PathEntry[],
): Verdict {
  const rule = ruleFor(tool);
  if (rule.kind === 'deny') return rule;
  if (path.at(-1)?.turn.accepted.undoes) return { kind: 'allow' };
  const suspicion = suspicionOf(tool, targets, path);
  if (tool.effect === 'read') return suspicion ?? rule;
  if (hasOpenDoubt(tool, tree)) {
    const reason = 'An earlier call of this tool has an unknown outcome. Check before you approve.';
    return { kind: 'ask', reason };
  }
  if (repeatsStandingEffect(tool, input, tree, path)) {
    const reason = 'This was already done on another branch of this chat, and was not undone.';
    return { kind: 'ask', reason };
  }
  return suspicion ?? rule;
}

/** The two ways in which text from a stranger can make a model carry data out. No rule allows them. */
function suspicionOf(tool: Ruled, targets: TracedTarget[], path: PathEntry[]): Verdict | undefined {
  const planted = targets.find(({ kind, origin }) => kind === 'address' && origin === 'text');
  if (planted && tool.effect !== 'read') {
    const reason = `${planted.value} appears only in the text of ${planted.source}. Check that you mean to send to it.`;
    return { kind: 'ask', reason };
  }
  const isComposed = targets.some(({ kind, origin }) => kind === 'url' && origin === 'model');
  if (!isComposed || !holdsPrivateData(path)) return undefined;
  const reason =
    'The assistant composed this URL itself, in a chat that holds private data. A URL can carry that data out.';
  return { kind: 'ask', reason };
}

/** An unknown outcome is in doubt until the user approves a call that was asked for after it. */
function hasOpenDoubt({ name }: Ruled, tree: TurnTree): boolean {
  let isInDoubt = false;
  for (const { turn } of Object.values(tree)) {
    const calls = Object.values(turn.calls).filter((call) => call.name === name);
    const doubted = lastSeq(calls, ({ result }) => result?.status === 'unknown' && result.seq);
    const approved = lastSeq(
      calls,
      ({ approval, decision }) => decision?.decision === 'approve' && approval?.seq,
    );
    if (doubted !== approved) isInDoubt = doubted > approved;
  }
  return isInDoubt;
}

function lastSeq(
  calls: CallState[],
  seqOf: (call: CallState) => number | false | undefined,
): number {
  return calls.reduce((last, call) => Math.max(last, seqOf(call) || 0), 0);
}

function repeatsStandingEffect(
  tool: Ruled,
  input: JsonObject,
  tree: TurnTree,
  path: PathEntry[],
): boolean {
  const standing = standingCalls(tree, path).filter(({ call }) => call.name === tool.name);
  if (standing.length === 0) return false;
  // Given the same request again, a model words the same email differently.
  if (tool.effect === 'external' && isSameRequestAgain(path)) return true;
  const asked = jcs(input);
  return standing.some(({ call }) => jcs(inputOf(call)) === asked || jcs(call.input) === asked);
}

function isSameRequestAgain(path: PathEntry[]): boolean {
  const request = path.findLast(({ turn }) => turn.accepted.trigger !== 'retry')?.turn.accepted;
  return request?.trigger === 'regenerate' || request?.message === null;
}
