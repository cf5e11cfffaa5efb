import { pageReminders, reminderQuerySchema } from '@/lib/capabilities/reminders/read';
import { newReminderSchema } from '@/lib/capabilities/reminders/reminder';
import { createReminder } from '@/lib/capabilities/reminders/write';
import { refusingOtherKeys } from '@/lib/platform/http/input';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List your reminders, newest first',
  role: 'member',
  query: reminderQuerySchema,
  handle: ({ runtime, actor, query }) => pageReminders(runtime.db, actor, query),
});

export const POST = route({
  summary: 'Set a reminder, with one of at, in_minutes and repeat',
  role: 'member',
  body: refusingOtherKeys(newReminderSchema),
  status: 201,
  handle: ({ runtime: core, actor, body }) =>
    core.db.transaction((tx) => createReminder({ core, tx, actor }, body)),
});
