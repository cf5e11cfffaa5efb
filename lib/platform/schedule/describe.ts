import { type Schedule, stepOf, type Weekday, weekdays } from './schedule';
import { dayMilliseconds, wallAt } from './zone';

export const weekdayNames: Record<Weekday, string> = {
  mon: 'Monday',
  tue: 'Tuesday',
  wed: 'Wednesday',
  thu: 'Thursday',
  fri: 'Friday',
  sat: 'Saturday',
  sun: 'Sunday',
};

const list = new Intl.ListFormat('en-GB');

function formatWall(wall: number, options: Intl.DateTimeFormatOptions): string {
  return new Date(wall).toLocaleDateString('en-US', { timeZone: 'UTC', ...options });
}

export function monthName(month: number): string {
  return formatWall(Date.UTC(2000, month - 1), { month: 'long' });
}

/** Such as "Every weekday at 09:00", or "Every month on the last Friday at 16:00". */
export function describeSchedule(schedule: Schedule): string {
  const { at, starts, ends } = schedule;
  const date = (text: string): string => formatWall(Date.parse(text), { dateStyle: 'medium' });
  return [
    describeRhythm(schedule),
    at && ` at ${list.format(at.toSorted())}`,
    starts && `, from ${date(starts)}`,
    ends && `, until ${date(ends)}`,
  ].join('');
}

function describeRhythm(schedule: Schedule): string {
  const { every, interval = 1, from, to } = schedule;
  const period = interval === 1 ? `Every ${every}` : `Every ${interval} ${every}s`;
  if (every === 'month' || every === 'year') return `${period} on ${describeDays(schedule)}`;
  const days = weekdays.filter((day) => schedule.weekdays?.includes(day));
  const isDaily = days.length === 0 || days.length === 7;
  const isWorkweek = days.join() === 'mon,tue,wed,thu,fri';
  const names = isWorkweek ? 'weekdays' : list.format(days.map((day) => weekdayNames[day]));
  if (stepOf(schedule)) {
    const window = to ? ` from ${from ?? '00:00'} to ${to}` : from && ` from ${from}`;
    return [period, window, isDaily ? '' : ` on ${names}`].join('');
  }
  if (interval > 1) return every === 'day' ? period : `${period} on ${names}`;
  if (isDaily) return 'Every day';
  return isWorkweek ? 'Every weekday' : `Every ${names}`;
}

function describeDays({ days = [], nth, month, ...schedule }: Schedule): string {
  const ofMonth = month ? ` of ${monthName(month)}` : '';
  if (nth) {
    const chosen = weekdays.filter((day) => schedule.weekdays?.includes(day));
    const names = list.format(chosen.map((day) => weekdayNames[day]));
    return `the ${['first', 'second', 'third', 'fourth'][nth - 1] ?? 'last'} ${names}${ofMonth}`;
  }
  const dates = days.filter((day) => day > 0).toSorted((first, second) => first - second);
  const last = days.includes(-1) ? ['last day'] : [];
  return `the ${list.format([...dates.map(ordinal), ...last])}${ofMonth}`;
}

function ordinal(day: number): string {
  const suffix = day > 10 && day < 14 ? undefined : ['st', 'nd', 'rd'][(day % 10) - 1];
  return `${day}${suffix ?? 'th'}`;
}

/** Such as "Tomorrow at 09:00", or "Mon, Mar 15 at 09:00". The year is left out if it is this one. */
export function describeFiring(firing: Date, zone: string, now: Date): string {
  const wall = wallAt(firing.getTime(), zone);
  const today = wallAt(now.getTime(), zone);
  const daysAway = Math.floor(wall / dayMilliseconds) - Math.floor(today / dayMilliseconds);
  const isThisYear = new Date(wall).getUTCFullYear() === new Date(today).getUTCFullYear();
  const year = isThisYear ? undefined : 'numeric';
  const day =
    ['Yesterday', 'Today', 'Tomorrow'][daysAway + 1] ??
    formatWall(wall, { weekday: 'short', month: 'short', day: 'numeric', year });
  return `${day} at ${new Date(wall).toISOString().slice(11, 16)}`;
}
