import { z } from 'zod';
import type { JsonObject } from '@/lib/platform/json';
import { daysAfter, daysUntil, weekdays } from './dates';
import type { Move } from './rules';
import type { Result, Situation } from './situation';
import { bullets, capitalize, plain, report } from './wording';

const weekday = weekdays.join('|');
const clock = String.raw`at \d\d?(?::\d\d)? ?(?:am|pm)?`;
const day = `(?:today|tomorrow|(?:on )?(?:${weekday})|every (?:day|weekday|${weekday}))`;
const delay = String.raw`in (?:\d+|an?|one) (?:second|minute|min|hour|day)s?`;
const when = `(?:${delay}|${day}(?: ${clock})?|${clock}(?: ${day})?)`;

/** The time comes first or last. With none, "remind me to" makes a todo. */
export const reminderPattern = new RegExp(
  `^remind me (${when} (?:to|about|of) .+|(?:to|about|of) .+ ${when})$`,
  'i',
);
const parts = new RegExp(
  `^(?:(${when}) (?:to|about|of) (.+)|(?:to|about|of) (.+?) (${when}))$`,
  'i',
);

const minutesIn = new Map([
  ['sec', 1 / 60],
  ['min', 1],
  ['hou', 60],
  ['day', 1440],
]);

function timeIn(words: string): string {
  const [, hours = '9', minutes = '00', half] = /at (\d+)(?::(\d+))? ?(am|pm)?/.exec(words) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  return `${String(hour).padStart(2, '0')}:${minutes}`;
}

function timingOf(words: string, { today = '', time = '' }: Situation): JsonObject {
  const [, count, unit] = /^in (\w+) (\w{3})/.exec(words) ?? [];
  if (unit) {
    const amount = Number.isNaN(Number(count)) ? 1 : Number(count);
    return { in_minutes: amount * (minutesIn.get(unit) ?? 1) };
  }
  const at = timeIn(words);
  const named = new RegExp(`today|tomorrow|${weekday}`).exec(words)?.[0];
  if (words.includes('every')) {
    const workweek = words.includes('weekday') ? weekdays.slice(1, 6) : [];
    const chosen = (named ? [named] : workweek).map((name) => name.slice(0, 3));
    return { repeat: { every: 'day', at: [at], weekdays: chosen } };
  }
  const next = at > time ? 'today' : 'tomorrow';
  return { at: `${daysAfter(today, daysUntil(named ?? next, today))}T${at}` };
}

/** The reminder tools wait for `find_tools`, as they do for a real model. */
function using(
  { tools, results }: Situation,
  call: { name: string; input: JsonObject },
  describe: (result: Result) => string,
): Move {
  const own = results.filter(({ tool }) => tool === call.name);
  if (own.length > 0) return { text: report(own, describe) };
  if (tools.includes(call.name) || !tools.includes('find_tools') || results.length > 0) {
    return { text: 'I will see to that.', calls: [call] };
  }
  return {
    text: 'I will load the tool.',
    calls: [{ name: 'find_tools', input: { query: call.name } }],
  };
}

const reminderSchema = z
  .object({ title: z.string(), next: z.string(), repeats: z.string().optional() })
  .transform(({ title, next, repeats }) => `${plain(title)}: ${plain(repeats ?? next)}`);

export function setReminder(subject: string, situation: Situation): Move {
  const [, early, titleAfter, titleBefore, late] = parts.exec(subject) ?? [];
  const title = capitalize(titleAfter ?? titleBefore ?? subject);
  const input = { title, ...timingOf((early ?? late ?? '').toLowerCase(), situation) };
  return using(situation, { name: 'create_reminder', input }, ({ output }) => {
    const reminder = reminderSchema.safeParse(output).data ?? plain(title);
    return `I will remind you, in your Inbox. ${reminder}.`;
  });
}

export function listReminders(_subject: string, situation: Situation): Move {
  return using(situation, { name: 'list_reminders', input: {} }, ({ output }) => {
    const lines = z.object({ upcoming: z.array(reminderSchema) }).safeParse(output).data?.upcoming;
    return lines?.length ? `These are ahead:\n\n${bullets(lines)}` : 'You have no reminders ahead.';
  });
}
