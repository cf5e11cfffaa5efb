import { cutToTokens, estimateTokens, excerpt } from '@/lib/platform/text';
import { textOf } from '../journal/state';
import type { Block } from './history';
import { noEdits } from './plan';
import { resultText } from './render';
import { previewsOf, sizesOf } from './trim';
import { refsInOutput } from './withdraw';

/** Well under the budget, so that the prompt's start then stays the same for many turns. */
const keptShare = 0.4;

export interface Cut {
  /** The first turn that stays. */
  fromTurnId: string;
  earlier: Block[];
}

/** Where to cut a history that is over its budget, if it has whole turns to give up. */
export function chooseCut(blocks: Block[], budget: number): Cut | undefined {
  const sizes = sizesOf(blocks, previewsOf(noEdits, blocks, budget));
  let left = sizes.reduce((sum, size) => sum + size, 0);
  if (left <= budget) return undefined;
  let cut: { fromTurnId: string; index: number } | undefined;
  for (const [index, block] of blocks.entries()) {
    if (index > 0 && block.kind === 'user' && block.startsTurn) {
      cut = { fromTurnId: block.startsTurn, index };
      if (left <= budget * keptShare) break;
    }
    left -= sizes[index] ?? 0;
  }
  return cut && { fromTurnId: cut.fromTurnId, earlier: blocks.slice(0, cut.index) };
}

/** Notes and passages are left out: once in a summary, they could not be withdrawn. */
function linesOf(block: Block): string[] {
  if (block.kind === 'user') {
    const files = block.attachments?.map(({ name }) => `User attached ${JSON.stringify(name)}`);
    return [`User: ${block.text}`, ...(files ?? [])];
  }
  if (block.kind === 'assistant') return [`Assistant: ${block.text}`];
  const said = textOf(block.parts).trim();
  const calls = block.calls.map((call) => {
    const canBeWithdrawn = refsInOutput(call.result?.output).length > 0;
    const result = canBeWithdrawn ? '' : excerpt(resultText(call), 600);
    return `Tool ${call.name} ${excerpt(JSON.stringify(call.input), 300)}: ${call.result?.status} ${result}`;
  });
  return said ? [`Assistant: ${said}`, ...calls] : calls;
}

/** The blocks as a transcript, in pieces of at most `tokens`. */
export function transcriptOf(blocks: Block[], tokens: number): string[] {
  const pieces: string[][] = [];
  let room = 0;
  for (const whole of blocks.flatMap(linesOf)) {
    const line = cutToTokens(whole, tokens - 1);
    const size = estimateTokens(line) + 1;
    if (size > room) {
      pieces.push([]);
      room = tokens;
    }
    pieces.at(-1)?.push(line);
    room -= size;
  }
  return pieces.map((lines) => lines.join('\n'));
}
