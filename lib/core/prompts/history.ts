import type { PathEntry } from '../conversations/tree';
import { type Attachment, mainRunId, type Note, type ResponsePart } from '../journal/events';
import { runOf } from '../journal/fold';
import {
  type CallState,
  callsOfStep,
  type RunState,
  textOf,
  type TurnState,
  undoCallOf,
} from '../journal/state';

export interface Request {
  kind: 'user';
  /** The turn that it opens, if it does. The history can be cut there. */
  startsTurn: string | null;
  /** Of all that came before. Only the first block has one. */
  summary: string | null;
  context: string;
  notes: Note[];
  text: string;
  attachments?: Attachment[];
}

/** A step holds its calls' results, so that no hook can keep one and drop the other. */
export type Block =
  | Request
  | { kind: 'assistant'; text: string }
  | { kind: 'step'; model: string; parts: ResponsePart[]; calls: CallState[] };

const onlyFiles = '[The user sent the attached files with no message.]';

/** What a run has seen and said, on the branch `path`, whose last entry is the run's own turn. */
export function historyOf(path: PathEntry[], runId: string): Block[] {
  const current = path.at(-1);
  if (!current || runId === mainRunId) return executorHistory(path);
  const { turn, through } = current;
  const run = runOf(turn, runId);
  const own = [requestOf(run.input ?? '', run), ...stepBlocks(turn, run, through)];
  if (!run.spec.sees_conversation) return own;
  const before = executorHistory([...path.slice(0, -1), { ...current, through: run.seq }]);
  return [...before.flatMap(wordsOnly), ...own];
}

function requestOf(text: string, run?: RunState): Request {
  const context = run?.spec.context ?? '';
  return {
    kind: 'user',
    startsTurn: null,
    summary: null,
    context,
    notes: run?.recalled?.notes ?? [],
    text,
  };
}

function executorHistory(path: PathEntry[]): Block[] {
  const compaction = path
    .flatMap(({ turn, through }) => turn.compactions.filter(({ seq }) => seq <= through))
    .at(-1);
  if (!compaction) return blocksOf(path);
  const start = path.findIndex(({ turn }) => turn.id === compaction.from_turn_id);
  const blocks = blocksOf(path.slice(start));
  // The turn's own seed, if it has one, is in the summary too.
  const kept = blocks.slice(blocks.findIndex((block) => block.kind === 'user' && block.startsTurn));
  if (kept[0]?.kind === 'user') kept[0].summary = compaction.summary;
  return kept;
}

function blocksOf(path: PathEntry[]): Block[] {
  const blocks: Block[] = [];
  let previous: TurnState | undefined;
  for (const { turn, through } of path) {
    const { message, seed, attachments } = turn.accepted;
    const run = turn.runs[mainRunId];
    const words = message?.trim() === '' && attachments ? onlyFiles : (message ?? 'Continue.');
    const request = { ...requestOf(words, run), attachments };
    if (message !== null) request.startsTurn = turn.id;
    for (const { role, content: text } of seed) {
      if (role === 'user') blocks.push(requestOf(text));
      if (role === 'assistant') blocks.push({ kind: 'assistant', text });
    }
    const isAnswered = endsWithAnswer(blocks);
    if (message === null && !isAnswered) {
      addToLastRequest(blocks, request);
    } else {
      // Some models' templates refuse a request that follows another with no answer between.
      if (previous && !isAnswered) blocks.push({ kind: 'assistant', text: noAnswer(previous) });
      blocks.push(request);
    }
    if (run) blocks.push(...stepBlocks(turn, run, through));
    previous = turn;
  }
  return blocks;
}

function stepBlocks(turn: TurnState, run: RunState, through: number): Block[] {
  return run.steps.flatMap((step): Block[] => {
    if (!step.ended || step.ended.seq > through) return [];
    const { parts, prompt } = step;
    if (step.status === 'ok') {
      return [{ kind: 'step', model: prompt.model, parts, calls: callsOfStep(turn, step) }];
    }
    // The user has read what was written before they pressed Stop.
    const partial = step.error?.code === 'stopped' ? textOf(parts) : '';
    return partial.trim() ? [{ kind: 'assistant', text: partial }] : [];
  });
}

function endsWithAnswer(blocks: Block[]): boolean {
  const last = blocks.at(-1);
  return last?.kind === 'assistant' || (last?.kind === 'step' && last.calls.length === 0);
}

/** A turn with no message of its own goes on with the last request, and brings its news there. */
function addToLastRequest(blocks: Block[], { context, notes }: Request): void {
  const index = blocks.findLastIndex((block) => block.kind === 'user');
  const request = blocks[index];
  if (request?.kind !== 'user' || !context) return;
  blocks[index] = {
    ...request,
    notes,
    context: `${request.context}\nLater, on going on:\n${context}`,
  };
}

function noAnswer(turn: TurnState): string {
  const { status } = turn;
  const undo = undoCallOf(turn);
  if (undo) return `[The user pressed Undo. Its result: ${undo.result?.status ?? 'cancelled'}.]`;
  if (status === 'stopped') return '[The user stopped this turn before it was finished.]';
  return status === 'failed' ? '[This turn failed before it was finished.]' : '[No answer yet.]';
}

function wordsOnly(block: Block): Block[] {
  if (block.kind === 'user') return [{ ...block, context: '', notes: [] }];
  const text = block.kind === 'step' ? textOf(block.parts) : block.text;
  return text.trim() ? [{ kind: 'assistant', text }] : [];
}
