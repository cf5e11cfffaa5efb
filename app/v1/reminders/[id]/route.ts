import { getReminder } from '@/lib/capabilities/reminders/read';
import { reminderChangesSchema } from '@/lib/capabilities/reminders/reminder';
import { cancelReminder, changeReminder } from '@/lib/capabilities/reminders/write';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read a reminder',
  role: 'member',
  handle: ({ runtime, actor, params }) => getReminder(runtime.db, actor, params.id),
});

export const PATCH = route({
  summary: "Change a reminder's text, time, rhythm or zone",
  role: 'member',
  body: reminderChangesSchema,
  handle: ({ runtime: core, actor, params, body }) =>
    core.db.transaction((tx) => changeReminder({ core, tx, actor }, params.id, body)),
});

export const DELETE = route({
  summary: 'Cancel a reminder',
  role: 'member',
  async handle({ runtime, actor, params }) {
    await cancelReminder(runtime.db, actor, params.id);
  },
});
