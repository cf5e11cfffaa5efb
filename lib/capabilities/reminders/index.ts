import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';
import { workAlarms } from '@/lib/platform/schedule/alarm';
import { fireReminder, remindersQueue } from './fire';
import { reminderTools } from './tools';

export function createReminders({ jobs }: Platform): Capability {
  return {
    name: 'reminders',
    categories: [{ name: 'reminders', delegated: false, tools: reminderTools }],
    start: (core) => workAlarms(jobs, remindersQueue, (alarm) => fireReminder(core, alarm)),
  };
}
