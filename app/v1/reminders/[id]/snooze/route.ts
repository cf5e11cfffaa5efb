import { announceChange } from '@/lib/capabilities/inbox/live';
import { snoozeSchema } from '@/lib/capabilities/reminders/reminder';
import { snoozeReminder } from '@/lib/capabilities/reminders/write';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Put a reminder off, by minutes (10 by default) or until a time',
  role: 'member',
  body: snoozeSchema,
  async handle({ runtime: core, actor, params, body }) {
    const reminder = await core.db.transaction((tx) =>
      snoozeReminder({ core, tx, actor }, params.id, body),
    );
    announceChange(core.bus, actor);
    return reminder;
  },
});
