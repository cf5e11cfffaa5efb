import type { LanguageModelV4, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { jsonSchema, streamText, tool, type ToolSet } from 'ai';
import { abortable } from '@/lib/platform/async';
import { type CallState, callsOfStep } from '../journal/state';
import type { ResolvedModel } from '../models/types';
import type { Tool } from '../tools/tool';
import { callModel } from './model-call';
import { type Ask, nextMove, openCalls, type Outcome } from './next-move';
import { isOutdated, loadPreamble, openStep } from './open-step';
import type { RunScope } from './scope';
import { settleCall } from './settle-call';

/**
 * The one loop, for the executor and for subagents. It starts from whatever the journal holds, so
 * starting, resuming after an approval and recovering from a crash are all the same thing.
 */
export async function runAgent(scope: RunScope): Promise<Outcome> {
  for (;;) {
    scope.signal.throwIfAborted();
    const move = nextMove(scope.held.journal.turn, scope.run, scope.fallback);
    if (move.kind === 'settle') await settleAll(scope, move.calls);
    else if (move.kind === 'ask') await converse(scope, move);
    else return move;
  }
}

function settleAll(scope: RunScope, calls: CallState[]): Promise<unknown> {
  return Promise.all(calls.map((call) => settleCall(scope, call, runAgent)));
}

/** Runs the AI SDK's loop for as long as each step's calls settle and the next move is to ask. */
async function converse(scope: RunScope, first: Ask): Promise<void> {
  const { turn } = scope.held.journal;
  const preamble = await loadPreamble(scope);
  let ask = first;
  let step = await openStep(scope, preamble, ask);
  // The SDK turns what its callbacks throw into stream parts, and would carry on.
  const failure = new AbortController();
  const signal = AbortSignal.any([scope.signal, failure.signal]);
  let settling: Promise<unknown> | undefined;
  const execute = async (): Promise<string> => {
    // The SDK skips a call to a tool that it was not given, so the first `execute` starts them all.
    settling ??= settleAll(scope, openCalls(turn, scope.run));
    await settling.catch((error: unknown) => failure.abort(error));
    return 'journaled';
  };

  const { settings } = scope.run.spec;
  const result = streamText({
    model: journaled(scope, step.model),
    instructions: preamble.instructions,
    // Each step's real messages come from the journal, through `prepareStep`.
    prompt: scope.run.id,
    tools: toolsOf(preamble.tools, execute),
    temperature: settings?.temperature,
    reasoning: settings?.reasoning,
    maxRetries: 0,
    abortSignal: signal,
    onError: ({ error }) => failure.abort(error),
    async prepareStep({ stepNumber }) {
      settling = undefined;
      if (stepNumber > 0) step = await openStep(scope, preamble, ask);
      const { providerOptions } = step.model;
      const maxOutputTokens = settings?.max_output_tokens ?? step.model.maxOutputTokens;
      const model = journaled(scope, step.model);
      return { model, messages: step.messages, maxOutputTokens, providerOptions };
    },
    stopWhen() {
      const move = nextMove(turn, scope.run, scope.fallback);
      if (move.kind === 'ask') ask = move;
      return move.kind !== 'ask' || isOutdated(scope, preamble);
    },
  });
  await abortable(result.consumeStream({ onError: (error) => failure.abort(error) }), signal);
  signal.throwIfAborted();
}

/** The pipeline validates arguments itself, so that a bad call is journaled like any other. */
function toolsOf(tools: Tool[], execute: () => Promise<string>): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [
      name,
      tool({
        description,
        inputSchema: jsonSchema(inputSchema),
        execute,
      }),
    ]),
  );
}

/** The model as the SDK sees it: its reply is journaled first, and its calls carry our ids. */
function journaled(scope: RunScope, model: ResolvedModel): LanguageModelV4 {
  const { specificationVersion, provider, modelId } = model.language;
  return {
    specificationVersion,
    provider,
    modelId,
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('The executor always streams.')),
    async doStream(request) {
      await scope.limit(() => callModel(scope, model, request));
      const step = scope.run.steps.at(-1);
      const calls = step ? callsOfStep(scope.held.journal.turn, step) : [];
      return { stream: streamOf(calls) };
    },
  };
}

function streamOf(calls: CallState[]): ReadableStream<LanguageModelV4StreamPart> {
  return new ReadableStream({
    start(stream) {
      for (const { id, name } of calls) {
        stream.enqueue({ type: 'tool-call', toolCallId: id, toolName: name, input: '{}' });
      }
      stream.enqueue({
        type: 'finish',
        finishReason: { unified: calls.length > 0 ? 'tool-calls' : 'stop', raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
      });
      stream.close();
    },
  });
}
