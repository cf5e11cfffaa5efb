import type { z } from 'zod';
import type { Preview } from '@/lib/core/journal/events';
import {
  defineTool,
  isToolError,
  type Tool,
  type ToolContext,
  ToolError,
} from '@/lib/core/tools/tool';
import { jcs, sha256 } from '@/lib/platform/crypto/hash';
import { messageOf } from '@/lib/platform/errors';
import { type JsonObject, toJson } from '@/lib/platform/json';

export interface Plan {
  preview: Preview;
  perform: () => Promise<unknown>;
}

interface Action<Input> extends Pick<Tool, 'name' | 'description' | 'rare' | 'serial' | 'source'> {
  input: z.ZodType<Input>;
  summarize: (input: Input) => string;
  /** Reads what it needs, and changes nothing. */
  plan: (input: Input, context: ToolContext) => Promise<Plan>;
  /** The result of an interrupted call, or undefined if nothing proves that it happened. */
  confirm: (input: Input, context: ToolContext) => Promise<unknown>;
}

type Row = Preview['rows'][number];

/** A row that advises. It describes other things than the one being changed, so it may differ later. */
export const conflictsLabel = 'Conflicts';

export function row(label: string, ...values: (string | false | null | undefined)[]): Row {
  return { label, values: values.flatMap((value) => value || []) };
}

/** Names a call at Google. Hex is valid in a header, a Message-ID and an event's id. */
export function markerOf({ turnId, callId }: Pick<ToolContext, 'turnId' | 'callId'>): string {
  return sha256(`${turnId}:${callId}`).slice(0, 32);
}

/** For work before a write: however it fails, nothing has happened. */
export function harmless<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((cause: unknown) => {
    throw isToolError(cause) ? cause : new ToolError(messageOf(cause), { cause });
  });
}

export function reconciling<Input>(
  confirm: Action<Input>['confirm'],
): (input: Input, context: ToolContext) => Promise<{ output: unknown } | undefined> {
  return async (input, context) => {
    const output = await confirm(input, context);
    return output === undefined ? undefined : { output };
  };
}

function substanceOf({ rows, body }: Preview): string {
  return jcs(toJson([rows.filter(({ label }) => label !== conflictsLabel), body ?? '']));
}

function idsOf(input: JsonObject): string {
  return jcs(
    Object.fromEntries(Object.entries(input).filter(([key, value]) => /_ids?$/.test(key) && value)),
  );
}

/**
 * A write that asks first. One function works out both the card and the write, and it is run again
 * after the approval, so that only what was shown is done.
 */
export function defineAction<Input>({ plan, confirm, ...action }: Action<Input>): Tool {
  async function approvedPlan(input: Input, context: ToolContext): Promise<Plan> {
    const fresh = await plan(input, context);
    const { approval, decision } = context.path.at(-1)?.turn.calls[context.callId] ?? {};
    if (!approval?.preview) return fresh;
    if (decision?.input && idsOf(decision.input) !== idsOf(approval.input)) {
      throw new ToolError('An edit cannot point this at something that the card did not show.');
    }
    // The card showed the arguments as they were before the user's edit.
    const shown = decision?.input ? await plan(action.input.parse(approval.input), context) : fresh;
    if (substanceOf(shown.preview) === substanceOf(approval.preview)) return fresh;
    throw new ToolError(
      'What this acts on has changed since the user was shown it, so nothing was done. Read it again, and call this again if it is still wanted.',
    );
  }

  return defineTool<Input>({
    ...action,
    effect: 'external',
    preview: async (input, context) => (await plan(input, context)).preview,
    run: async (input, context) => (await harmless(approvedPlan(input, context))).perform(),
    reconcile: reconciling(confirm),
  });
}
