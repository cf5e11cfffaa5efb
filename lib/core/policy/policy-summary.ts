import { z } from 'zod';
import { defineTool } from '../tools/tool';
import { ruleFor, type Verdict } from './decide';

export const policySummary = defineTool({
  name: 'policy_summary',
  description: 'List which tools run at once, which ask the user first, and which are denied.',
  input: z.object({}),
  effect: 'read',
  impersonal: true,
  summarize: () => 'Check what is allowed',
  run(_input, { tools }) {
    const named = (kind: Verdict['kind']): string[] =>
      tools.filter((tool) => ruleFor(tool).kind === kind).map((tool) => tool.name);
    return {
      allowed: named('allow'),
      asks: named('ask'),
      denied: named('deny'),
      note: 'An allowed tool also asks after an unknown outcome, before it repeats an action from another branch, before it sends to an address found only in the text of a message or page, and before it fetches a URL that you composed once the chat holds private data.',
    };
  },
});
