import { abortable } from '@/lib/platform/async';
import type { JsonObject } from '@/lib/platform/json';
import { mainRunId, type Payloads, type TracedTarget } from '../journal/events';
import { type CallState, inputOf, isAwaitingApproval } from '../journal/state';
import { decide, ruleFor } from '../policy/decide';
import { traceTargets } from '../policy/trace-targets';
import type { Tool } from '../tools/tool';
import { absenceOf } from '../tools/toolset';
import { approvalRequest } from '../turns/approvals';
import { finishHandoff, type RunAgent } from './delegate';
import { denial, finishCall, type Result } from './results';
import { recoverExternal, runTool, tryHandoff, tryPreview } from './run-tool';
import { pathOf, record, type RunScope } from './scope';

/**
 * The one pipeline: validate, policy, approval, intent, run, result. Each stage looks first at what
 * the journal already holds, so it picks up a call at any point, and redoes nothing.
 */
export async function settleCall(
  scope: RunScope,
  call: CallState,
  runAgent: RunAgent,
): Promise<void> {
  const finish = (result: Result): void => finishCall(scope, call, result);
  if (call.handoff) return finish(await finishHandoff(scope, call, runAgent));
  const tool = scope.tools.find(({ name }) => name === call.name);
  if (call.intent?.effect === 'external') return finish(await recoverExternal(scope, call, tool));

  while (isAwaitingApproval(call)) await abortable(scope.held.journal.appended.next, scope.signal);
  if (call.decision?.decision === 'deny') return finish(denial(call.decision));
  if (!tool) return finish(unknownTool(scope, call));
  if (call.rawInput !== null) {
    const output = 'The arguments were not a valid JSON object, so nothing ran. Call it again.';
    return finish({ status: 'error', output });
  }
  const checked = tool.validate(inputOf(call));
  if (!checked.ok)
    return finish({ status: 'error', output: `Invalid arguments. ${checked.problem}` });
  const { input } = checked;

  const rule = ruleFor(tool);
  if (rule.kind === 'deny') {
    return finish({ status: 'denied', output: `Denied by policy. ${rule.reason}` });
  }
  let targets: TracedTarget[] = [];
  if (!call.decision && !call.intent) {
    // With no preview there is no wait, so that calls reach the workspace in the order asked.
    const looked = tool.preview ? await lookAt(scope, call, tool, input) : {};
    if ('status' in looked) return finish(looked);
    const { targets: resolved = [], ...preview } = looked.preview ?? { targets: [] };
    const path = pathOf(scope);
    targets = traceTargets([...(tool.targets?.(input) ?? []), ...resolved], path);
    const verdict = decide(tool, { input, targets }, scope.tree, path);
    if (verdict.kind === 'ask') {
      await scope.held.journal.transact(async (tx) => {
        const event = await approvalRequest(scope.core, tx, scope.held.row, {
          call,
          input,
          summary: tool.summarize(input),
          reason: verdict.reason,
          preview: 'kind' in preview ? preview : undefined,
          targets: targets.length > 0 ? targets : undefined,
        });
        scope.signal.throwIfAborted();
        return [event];
      });
      return settleCall(scope, call, runAgent);
    }
  }

  const recordIntent = (): void => {
    if (call.intent?.effect === tool.effect) return;
    const payload = intentOf(scope, call, tool, input);
    if (targets.length > 0) payload.targets = targets;
    record(scope, { type: 'tool_called', payload });
  };
  if (tool.effect === 'read' && tool.handoff && scope.run.id === mainRunId) {
    recordIntent();
    const refusal = await tryHandoff(scope, call, tool, input);
    if (refusal) return finish(refusal);
    if (call.handoff) return settleCall(scope, call, runAgent);
  }
  const run = (): Promise<void> =>
    scope.limit(() => runTool(scope, call, tool, input, recordIntent));
  return tool.serial ? scope.inOrder(run) : run();
}

/** A preview reads the workspace as the calls before it have left it. */
function lookAt(
  scope: RunScope,
  call: CallState,
  tool: Tool,
  input: JsonObject,
): ReturnType<typeof tryPreview> {
  const look = (): ReturnType<typeof tryPreview> =>
    scope.limit(() => tryPreview(scope, call, tool, input));
  return tool.serial ? scope.inOrder(look) : look();
}

function intentOf(
  { held }: RunScope,
  call: CallState,
  tool: Tool,
  input: JsonObject,
): Payloads['tool_called'] {
  const unasked = held.journal.turn.accepted.undoes ? 'undo' : 'policy';
  return {
    call_id: call.id,
    name: tool.name,
    input,
    effect: tool.effect,
    summary: tool.summarize(input),
    host: tool.host ?? null,
    allowed_by: call.decision ? 'approval' : unasked,
    source: tool.source,
    impersonal: tool.impersonal,
  };
}

function unknownTool({ tools, toolset }: RunScope, call: CallState): Result {
  const absence = absenceOf(toolset, [call.name]);
  if (absence) return { status: 'error', output: absence.message, fix: absence.fix };
  const names = tools.slice(0, 50).map(({ name }) => name);
  const choices = names.length > 0 ? `You have: ${names.join(', ')}.` : 'You have no tools.';
  return { status: 'error', output: `There is no tool “${call.name}” here. ${choices}` };
}
