import type { TurnNode, TurnTree } from '@/lib/core/conversations/tree';
import type { FileRef } from '@/lib/core/journal/events';
import { applyFrame, type Drafts, type Frame } from '@/lib/core/journal/feed';
import { hasEnded, type TurnState } from '@/lib/core/journal/state';

/** The conversation as the server last rendered it. */
export interface Snapshot {
  tree: TurnTree;
  activeTurnId: string | null;
}

/** A message that was sent from this page, until its turn is in the tree. */
export interface Outgoing {
  /** Its `Idempotency-Key`, kept through every attempt. */
  key: string;
  text: string;
  files?: FileRef[];
  model: string;
  turnId: string | null;
  error: string | null;
}

export interface ChatState extends Snapshot {
  /** By turn. */
  drafts: Record<string, Drafts>;
  outbox: Outgoing[];
  /** Turns that were asked to stop. */
  stopping: string[];
}

export type ChatChange =
  | { type: 'snapshot'; snapshot: Snapshot }
  | { type: 'frame'; turnId: string; frame: Frame }
  | { type: 'outgoing'; message: Outgoing }
  | { type: 'discarded'; key: string }
  | { type: 'stopping'; turnId: string };

export function initialState(snapshot: Snapshot): ChatState {
  return { ...snapshot, drafts: {}, outbox: [], stopping: [] };
}

export function reduceChat(state: ChatState, change: ChatChange): ChatState {
  switch (change.type) {
    case 'snapshot':
      return withoutArrived(withSnapshot(state, change.snapshot));
    case 'frame':
      return withoutArrived(withFrame(state, change.turnId, change.frame));
    case 'outgoing':
      return withoutArrived({ ...state, outbox: withMessage(state.outbox, change.message) });
    case 'discarded':
      return { ...state, outbox: state.outbox.filter(({ key }) => key !== change.key) };
    case 'stopping':
      return { ...state, stopping: [...state.stopping, change.turnId] };
  }
}

function withMessage(outbox: Outgoing[], message: Outgoing): Outgoing[] {
  const index = outbox.findIndex(({ key }) => key === message.key);
  return index === -1 ? [...outbox, message] : outbox.with(index, message);
}

function withoutArrived(state: ChatState): ChatState {
  const outbox = state.outbox.filter(({ turnId }) => !(turnId && state.tree[turnId]));
  return outbox.length === state.outbox.length ? state : { ...state, outbox };
}

/** A snapshot may be older than the feed. Unchanged turns keep their identity, and do not render. */
function withSnapshot(state: ChatState, snapshot: Snapshot): ChatState {
  const tree: TurnTree = {};
  for (const [id, node] of Object.entries({ ...snapshot.tree, ...state.tree })) {
    const theirs = snapshot.tree[id] ?? node;
    const turn = theirs.turn.seq > node.turn.seq ? theirs.turn : node.turn;
    tree[id] = { turn, parent: theirs.parent, sealed: node.sealed || theirs.sealed };
  }
  const isBehind = state.activeTurnId !== null && !snapshot.tree[state.activeTurnId];
  return { ...state, tree, activeTurnId: isBehind ? state.activeTurnId : snapshot.activeTurnId };
}

function withFrame(state: ChatState, turnId: string, frame: Frame): ChatState {
  const known = state.tree[turnId];
  const before = known && { ...known, drafts: state.drafts[turnId] ?? {} };
  const { turn, sealed, drafts } = applyFrame(turnId, before, frame);
  const next = { ...state, drafts: { ...state.drafts, [turnId]: drafts } };
  if (known?.turn === turn && known.sealed === sealed) return next;
  return {
    ...next,
    tree: { ...state.tree, [turnId]: { turn, sealed, parent: parentOf(state, turn) } },
    activeTurnId: known ? state.activeTurnId : turnId,
  };
}

/** Until its journal says otherwise, a message sent from here follows what was on screen. */
function parentOf({ tree, activeTurnId }: ChatState, turn: TurnState): TurnNode['parent'] {
  const recorded = turn.started?.parent;
  if (recorded && tree[recorded.turn_id]) return { turnId: recorded.turn_id, seq: recorded.seq };
  const known = tree[turn.id];
  if (known) return known.parent;
  return activeTurnId ? { turnId: activeTurnId, seq: null } : null;
}

/** The turn that is being answered, or is next. A conversation's turns run one at a time. */
export function currentTurn(tree: TurnTree): TurnState | undefined {
  return Object.values(tree).find(({ turn }) => !hasEnded(turn.status))?.turn;
}

/** A browser opens six connections to a host at most, so no more than four feeds are held. */
export function turnsToFollow({ tree, outbox, stopping }: ChatState): string[] {
  const nodes = Object.values(tree);
  const wanted = [
    currentTurn(tree)?.id,
    outbox.find(({ turnId }) => turnId)?.turnId,
    nodes.find(({ turn }) => turn.status === 'queued' && stopping.includes(turn.id))?.turn.id,
    nodes.find(({ turn, sealed }) => hasEnded(turn.status) && !sealed)?.turn.id,
  ];
  return [...new Set(wanted)].filter((id) => typeof id === 'string');
}

/** A turn that exists but is not in the tree, because it was sent from somewhere else. */
export function missingTurn(state: ChatState, listedTip: string | null): string | undefined {
  const { tree, outbox } = state;
  if (outbox.some(({ error }) => !error)) return undefined;
  const parents = Object.values(tree).map(({ turn }) => turn.started?.parent?.turn_id);
  return [listedTip ?? undefined, ...parents].find((id) => id && !tree[id]);
}
