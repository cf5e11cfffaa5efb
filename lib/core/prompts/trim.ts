import { estimateTokens } from '@/lib/platform/text';
import type { HistoryEdits } from '../journal/events';
import type { CallState } from '../journal/state';
import type { Block } from './history';
import { fateOf, imagesOf, tokensPerImage } from './images';
import type { PreModelHook } from './plan';
import { isDropped, requestText, resultText } from './render';

const tokensPerMessage = 8;
const shortestResult = 200;
export const longestPreviewTokens = 12_000;

function tokensOf(block: Block, edits: HistoryEdits): number {
  if (block.kind === 'assistant') return tokensPerMessage + estimateTokens(block.text);
  if (block.kind === 'user') {
    const images = imagesOf(block).filter((image) => fateOf(edits, image) === 'shown').length;
    return tokensPerMessage + estimateTokens(requestText(block, edits)) + images * tokensPerImage;
  }
  const texts = [
    ...block.parts.map((part) =>
      part.type === 'call' ? part.name + JSON.stringify(part.input) : part.text,
    ),
    ...block.calls.map((call) => resultText(call, edits)),
  ];
  return texts.reduce((sum, text) => sum + tokensPerMessage + estimateTokens(text), 0);
}

export function sizesOf(blocks: readonly Block[], edits: HistoryEdits): number[] {
  return blocks.map((block, index) => (isDropped(edits, index) ? 0 : tokensOf(block, edits)));
}

export function historyTokens(blocks: readonly Block[], edits: HistoryEdits): number {
  return sizesOf(blocks, edits).reduce((sum, size) => sum + size, 0);
}

function callsOf(block: Block | undefined): CallState[] {
  return block?.kind === 'step' ? block.calls : [];
}

function shortenTo(edits: HistoryEdits, calls: CallState[], tokens: number): HistoryEdits {
  const shortened = { ...edits.shortened };
  for (const call of calls) {
    let length = shortened[call.id] ?? resultText(call, edits).length;
    while (length > shortestResult) {
      const size = estimateTokens(resultText(call, { ...edits, shortened }));
      if (size <= tokens) break;
      length = Math.max(shortestResult, Math.floor((length * tokens * 0.95) / size));
      shortened[call.id] = length;
    }
  }
  return { ...edits, shortened };
}

/** A huge result becomes a preview, which the model can page through with `read_result`. */
export function previewsOf(
  edits: HistoryEdits,
  blocks: readonly Block[],
  budget: number,
): HistoryEdits {
  return shortenTo(edits, blocks.flatMap(callsOf), Math.min(budget / 2, longestPreviewTokens));
}

const previewHugeResults: PreModelHook = (edits, { blocks, budget }) =>
  previewsOf(edits, blocks, budget);

/** Drops the oldest exchanges, then the current request's oldest steps, but never its last. */
const dropOldest: PreModelHook = (edits, { blocks, budget }) => {
  const sizes = sizesOf(blocks, edits);
  let excess = sizes.reduce((sum, size) => sum + size, -budget);
  if (excess <= 0) return edits;
  const request = blocks.findLastIndex((block) => block.kind === 'user');

  let start = 0;
  while (start < request && (excess > 0 || blocks[start]?.kind !== 'user')) {
    excess -= sizes[start] ?? 0;
    start += 1;
  }
  let resume = request + 1;
  while (excess > 0 && resume < blocks.length - 1) {
    excess -= sizes[resume] ?? 0;
    resume += 1;
  }
  const ranges: HistoryEdits['dropped'] = [
    [0, start],
    [request + 1, resume],
  ];
  return { ...edits, dropped: [...edits.dropped, ...ranges.filter(([from, to]) => from < to)] };
};

/** What is still too long is the last step's own results, which then share the room left. */
const shortenLastResults: PreModelHook = (edits, { blocks, budget }) => {
  const calls = callsOf(blocks.at(-1));
  const excess = calls.length > 0 ? historyTokens(blocks, edits) - budget : 0;
  if (excess <= 0) return edits;
  const sizes = calls.map((call) => estimateTokens(resultText(call, edits)));
  const room = sizes.reduce((sum, size) => sum + size, -excess);
  return shortenTo(edits, calls, room / calls.length);
};

/** These run last, after any that capabilities add. */
export const trimHooks = [previewHugeResults, dropOldest, shortenLastResults];
