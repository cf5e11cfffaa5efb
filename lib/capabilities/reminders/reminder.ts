import { z } from 'zod';
import { type Schedule, scheduleSchema } from '@/lib/platform/schedule/schedule';
import { timeZoneSchema } from '@/lib/platform/time';

export const reminderLimits = { title: 300, notes: 2000, upcoming: 200, years: 10 };

export interface Reminder {
  id: string;
  title: string;
  notes: string | null;
  timezone: string;
  repeat: Schedule | null;
  /** Null once it has fired for the last time. */
  next_at: string | null;
  snoozed: boolean;
  last_fired_at: string | null;
  created_at: string;
}

const minutes = z
  .number()
  .positive()
  .max(reminderLimits.years * 366 * 1440);

export const reminderFields = {
  title: z.string().trim().min(1, 'Say what to remind of.').max(reminderLimits.title),
  notes: z.string().trim().max(reminderLimits.notes),
  /** On the reminder's own clock, unless it has an offset. */
  at: z
    .string()
    .trim()
    .max(40)
    .transform((text) => text.replace(' ', 'T').replace(/(T\d\d:\d\d)(?=[Z+-])/, '$1:00'))
    .pipe(
      z.iso.datetime({ local: true, offset: true, error: 'Use a time like 2027-03-14T09:30.' }),
    ),
  minutes,
};

export const newReminderSchema = z.object({
  title: reminderFields.title,
  notes: reminderFields.notes.nullish(),
  at: reminderFields.at.nullish(),
  in_minutes: minutes.nullish(),
  repeat: scheduleSchema.nullish(),
  timezone: timeZoneSchema.nullish(),
});
export type NewReminder = z.infer<typeof newReminderSchema>;

/** What is left out stays. A new time or rhythm replaces the old one. */
export const reminderChangesSchema = newReminderSchema.partial();
export type ReminderChanges = z.infer<typeof reminderChangesSchema>;

export const snoozeSchema = z.object({
  minutes: minutes.nullish(),
  until: reminderFields.at.nullish(),
});
export type Snooze = z.infer<typeof snoozeSchema>;

/** A reminder in a tool's result. Its times are words, so that the model need not convert them. */
export const briefReminderSchema = z.object({
  id: z.string(),
  title: z.string(),
  notes: z.string().optional(),
  next: z.string().optional(),
  repeats: z.string().optional(),
});
export type BriefReminder = z.infer<typeof briefReminderSchema>;
