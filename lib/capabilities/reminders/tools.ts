import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool } from '@/lib/core/tools/tool';
import { describeSchedule } from '@/lib/platform/schedule/describe';
import { scheduleSchema } from '@/lib/platform/schedule/schedule';
import { describeLocalTime, timeZoneSchema } from '@/lib/platform/time';
import { latelyFired, upcomingReminders } from './read';
import { type BriefReminder, type Reminder, reminderFields } from './reminder';
import { cancelReminder, changeReminder, createReminder, snoozeReminder, timeOf } from './write';

const id = z.string().describe('From list_reminders');
const at = optional(reminderFields.at).describe('Local YYYY-MM-DDTHH:MM');
const details = {
  notes: optional(reminderFields.notes),
  at,
  in_minutes: optional(reminderFields.minutes),
  repeat: optional(scheduleSchema),
  timezone: optional(timeZoneSchema).describe("Only if not the user's own"),
};

function brief({ id, title, notes, next_at: next, repeat, timezone }: Reminder): BriefReminder {
  return {
    id,
    title,
    notes: notes ?? undefined,
    next: next ? describeLocalTime(new Date(next), timezone) : undefined,
    repeats: repeat ? describeSchedule(repeat) : undefined,
  };
}

const create = defineTool({
  name: 'create_reminder',
  description:
    'Remind the user of something later, once or again and again. Give one of at, in_minutes and repeat.',
  rare: true,
  input: z.object({ title: reminderFields.title, ...details }),
  effect: 'local',
  summarize: ({ title }) => `Set the reminder “${title}”`,
  async run(input, context) {
    const reminder = await createReminder(context, input);
    context.offerUndo('cancel_reminder', { id: reminder.id });
    return brief(reminder);
  },
});

const list = defineTool({
  name: 'list_reminders',
  description: "List the user's upcoming reminders, and the last few that fired.",
  rare: true,
  input: z.object({}),
  effect: 'read',
  summarize: () => 'List reminders',
  run: async (_input, { core, actor }) => ({
    upcoming: (await upcomingReminders(core.db, actor)).map(brief),
    fired: (await latelyFired(core.db, actor, 5)).map(brief),
  }),
});

const update = defineTool({
  name: 'update_reminder',
  description: "Change a reminder's text, time or rhythm. Give only what changes.",
  rare: true,
  input: z.object({ id, title: optional(reminderFields.title), ...details }),
  effect: 'local',
  summarize: ({ title }) => (title ? `Change a reminder to “${title}”` : 'Change a reminder'),
  run: async ({ id, ...changes }, context) => brief(await changeReminder(context, id, changes)),
});

const snooze = defineTool({
  name: 'snooze_reminder',
  description: 'Put a reminder off, by minutes (10 by default) or until a time.',
  rare: true,
  input: z.object({ id, minutes: optional(reminderFields.minutes), until: at }),
  effect: 'local',
  summarize: () => 'Snooze a reminder',
  run: async ({ id, ...when }, context) => brief(await snoozeReminder(context, id, when)),
});

const cancel = defineTool({
  name: 'cancel_reminder',
  description: 'Cancel a reminder, with all its repeats.',
  rare: true,
  input: z.object({ id }),
  effect: 'local',
  summarize: () => 'Cancel a reminder',
  async run({ id }, { tx, actor, offerUndo }) {
    const reminder = await cancelReminder(tx, actor, id);
    const { title, notes, timezone } = reminder;
    if (reminder.next_at) {
      offerUndo('create_reminder', { title, notes, timezone, ...timeOf(reminder) });
    }
    return { ...brief(reminder), next: undefined, cancelled: true };
  },
});

export const reminderTools = [create, list, update, snooze, cancel];
