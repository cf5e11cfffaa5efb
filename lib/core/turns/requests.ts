import { z } from 'zod';
import { timeZoneSchema } from '@/lib/platform/time';
import { fileLimits } from '../files/limits';

const messageCharacters = 500_000;
const tooLong = `A message may have ${messageCharacters} characters at most.`;
const onlyText = 'The last message may hold only text. Send files to /v1/files, and give file_ids.';

const partsSchema = z.array(z.looseObject({ type: z.string(), text: z.string().optional() }));

/** Plain `content`, OpenAI's list of parts, or the `parts` that `useChat` sends. */
const messageSchema = z
  .object({
    role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
    content: z.union([z.string(), partsSchema], 'Give text, or a list of text parts.').nullish(),
    parts: partsSchema.optional(),
  })
  .transform(({ role, content, parts }) => {
    const given = content ?? parts ?? [];
    const list = typeof given === 'string' ? [{ type: 'text', text: given }] : given;
    const texts = list.filter((part) => part.type === 'text');
    return {
      role: role === 'developer' ? 'system' : role,
      content: texts.map((part) => part.text ?? '').join('\n'),
      isTextOnly: texts.length === list.length,
    } as const;
  })
  .refine(({ content }) => content.length <= messageCharacters, tooLong);

const answerOptions = {
  stream: z.boolean().nullish().describe("Answer with the AI SDK's UI message stream"),
  wait: z.boolean().nullish().describe('With false, answer 202 at once'),
};

const turnOptions = {
  ...answerOptions,
  timezone: timeZoneSchema.nullish(),
  model: z.string().min(1).max(300).nullish(),
};

const chatFields = z.object({
  ...turnOptions,
  messages: z
    .array(messageSchema)
    .min(1, 'Give at least one message.')
    .max(10_000)
    .superRefine((messages, context) => {
      const last = messages.at(-1);
      if (!last) return;
      if (last.role !== 'user') context.addIssue("The last message must have the role 'user'.");
      else if (!last.isTextOnly) context.addIssue(onlyText);
    }),
  tenant_id: z.string().nullish(),
  user_id: z.string().nullish(),
  session_id: z
    .string()
    .min(1)
    .max(200)
    .refine((id) => id !== '.' && id !== '..', 'It cannot be . or .., which no URL can name.')
    .nullish(),
  agent_id: z.string().min(1).max(200).nullish(),
  temporary: z.boolean().nullish().describe('Start a chat that neither reads nor writes memory'),
  file_ids: z
    .array(z.string().max(200))
    .max(fileLimits.filesInMessage, `A message takes at most ${fileLimits.filesInMessage} files.`)
    .nullish()
    .describe('Uploads to attach, from POST /v1/files'),
});

export const chatSchema = chatFields.refine(
  ({ messages, file_ids }) => messages.at(-1)?.content.trim() !== '' || Boolean(file_ids?.length),
  { path: ['messages'], error: 'The last message is empty.' },
);

export const branchSchema = z.object({
  ...turnOptions,
  message: z.string().max(messageCharacters, tooLong).regex(/\S/, 'It is empty.').nullish(),
});

export const retrySchema = z.object(turnOptions);

export type ChatRequest = z.infer<typeof chatSchema>;
export type BranchRequest = z.infer<typeof branchSchema>;
export type TurnOptions = z.infer<typeof retrySchema>;
