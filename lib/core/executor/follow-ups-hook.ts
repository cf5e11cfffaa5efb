import { excerpt } from '@/lib/platform/text';
import { mainRunId } from '../journal/events';
import { answerOf } from '../journal/state';
import type { EndHook } from './end-hooks';

const instructions =
  'Suggest up to three short messages that the user might send next, in their language and voice. Put each on a line that starts with "- ". If none would help, answer "none".';

const longest = 160;

export const followUpsHook: EndHook = {
  name: 'follow_ups',
  async run({ turn, run, utility }) {
    if (!utility || run.id !== mainRunId || turn.status !== 'completed') return null;
    if (turn.accepted.started_by) return null;
    const exchange = `User: ${excerpt(run.input ?? '', 1000)}\nAssistant: ${excerpt(answerOf(turn), 1500)}`;
    const suggestions = parseFollowUps(await utility.ask(instructions, exchange));
    return async () => ({ follow_ups: suggestions });
  },
};

/** Only list items count, so that a model's preamble never becomes a suggestion. */
export function parseFollowUps(answer: string): string[] {
  const items = answer.split('\n').flatMap((line) => {
    const item = /^\s*(?:[-*•]|\d+[.)])\s+(\S.*)$/.exec(line.trimEnd())?.[1];
    return item && item.length <= longest ? item.replace(/^["“](.*)["”]$/, '$1') : [];
  });
  return [...new Set(items)].slice(0, 3);
}
