import { z } from 'zod';
import { cutToTokens } from '@/lib/platform/text';
import { resultText } from '../prompts/render';
import { refsInOutput } from '../prompts/withdraw';
import { defineTool, ToolError } from './tool';

export const readResult = defineTool({
  name: 'read_result',
  description: 'Read on in a tool result that was shortened.',
  input: z.object({ id: z.string(), offset: z.number().min(0) }),
  effect: 'read',
  impersonal: true,
  summarize: ({ offset }) => `Read a long result from character ${offset}`,
  async run({ id, offset }, { core, actor, run, path }) {
    const call = path.flatMap(({ turn }) => Object.values(turn.calls)).find((one) => one.id === id);
    if (!call?.result) throw new ToolError(`There is no result with the id ${id}.`);
    // What it holds may have been deleted or revoked since.
    if (refsInOutput(call.result.output).length > 0)
      throw new ToolError(`Call ${call.name} again.`);

    const { contextTokens } = await core.models.resolve(actor.tenantId, run.model);
    const whole = resultText(call);
    const start = Math.floor(offset);
    const page = cutToTokens(whole.slice(start), Math.min(6000, contextTokens / 8));
    const end = start + page.length;
    const next = end < whole.length ? `The next offset is ${end}, of ${whole.length}.` : 'The end.';
    return `${page}\n[${next}]`;
  },
});
