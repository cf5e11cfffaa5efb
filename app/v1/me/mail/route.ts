import { choicesSchema, readChoices, saveChoices } from '@/lib/capabilities/inbox/mail/choices';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read what Docket mails you',
  role: 'member',
  handle: ({ runtime, actor }) => readChoices(runtime, actor),
});

export const PUT = route({
  summary: 'Choose what Docket mails you',
  role: 'member',
  body: choicesSchema,
  async handle({ runtime, actor, body }) {
    await saveChoices(runtime.db, actor, body.kinds);
    return readChoices(runtime, actor);
  },
});
