import { type Schedule, stepOf, weekdays } from './schedule';
import { clockOn, dayMilliseconds, wallAt } from './zone';

/** Longer than the longest interval, so a search that finds nothing in it never would. */
const horizonDays = 11 * 366;

const dayOf = (date: string): number => Date.parse(date) / dayMilliseconds;
const dayAt = (instant: Date, zone: string): number =>
  Math.floor(wallAt(instant.getTime(), zone) / dayMilliseconds);
const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

/** The first firing strictly after the instant, or null once the schedule has ended. */
export function nextFiring(schedule: Schedule, after: Date, zone: string): Date | null {
  const anchor = schedule.starts ? dayOf(schedule.starts) : 0;
  // Where the clocks change at midnight, a firing can fall on the day beside its own.
  const first = Math.max(anchor, dayAt(after, zone) - 1);
  let last = Math.min(first + horizonDays, schedule.ends ? dayOf(schedule.ends) : Infinity);
  let next = Infinity;
  for (let day = first; day <= last; day += 1) {
    if (!isChosen(schedule, day) || !isInStep(schedule, day, anchor)) continue;
    const later = firingsOn(schedule, day, zone).filter((firing) => firing > after.getTime());
    if (later.length > 0) last = Math.min(last, day + 1);
    next = Math.min(next, ...later);
  }
  return next === Infinity ? null : new Date(next);
}

export function nextFirings(schedule: Schedule, after: Date, zone: string, count: number): Date[] {
  const next = count > 0 ? nextFiring(schedule, after, zone) : null;
  return next ? [next, ...nextFirings(schedule, next, zone, count - 1)] : [];
}

/** "Every 2 weeks" needs a week to count from. Store what this returns: it starts at the next chance. */
export function anchored(schedule: Schedule, now: Date, zone: string): Schedule {
  if (schedule.starts || stepOf(schedule) || (schedule.interval ?? 1) === 1) return schedule;
  const first = nextFiring({ ...schedule, interval: 1 }, now, zone);
  if (!first) return schedule;
  const starts = new Date(dayAt(first, zone) * dayMilliseconds).toISOString().slice(0, 10);
  return { ...schedule, starts };
}

function isChosen(schedule: Schedule, day: number): boolean {
  const date = new Date(day * dayMilliseconds);
  const weekday = weekdays[(date.getUTCDay() + 6) % 7];
  if (schedule.weekdays && !schedule.weekdays.some((chosen) => chosen === weekday)) return false;
  if (schedule.month && schedule.month !== date.getUTCMonth() + 1) return false;
  const dayOfMonth = date.getUTCDate();
  const length = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate();
  if (schedule.nth === -1) return dayOfMonth + 7 > length;
  if (schedule.nth) return Math.ceil(dayOfMonth / 7) === schedule.nth;
  // "The 31st" does not skip the shorter months.
  const inMonth = (chosen: number): number => (chosen === -1 ? length : Math.min(chosen, length));
  return schedule.days?.some((chosen) => inMonth(chosen) === dayOfMonth) ?? true;
}

function isInStep(schedule: Schedule, day: number, anchor: number): boolean {
  if (stepOf(schedule)) return true;
  return (periodOf(schedule, day) - periodOf(schedule, anchor)) % (schedule.interval ?? 1) === 0;
}

function periodOf({ every }: Schedule, day: number): number {
  const date = new Date(day * dayMilliseconds);
  if (every === 'year') return date.getUTCFullYear();
  if (every === 'month') return date.getUTCFullYear() * 12 + date.getUTCMonth();
  // Weeks start on Monday, and day 0 was a Thursday.
  return every === 'week' ? Math.floor((day + 3) / 7) : day;
}

function firingsOn(schedule: Schedule, day: number, zone: string): number[] {
  const clock = clockOn(day, zone);
  const wallOf = (minutes: number): number => day * dayMilliseconds + minutes * 60_000;
  const step = stepOf(schedule);
  if (!step) return (schedule.at ?? []).map((time) => clock.one(wallOf(minutesOf(time))));

  const from = minutesOf(schedule.from ?? '00:00');
  const count = Math.floor((minutesOf(schedule.to ?? '23:59') - from) / step) + 1;
  const walls = Array.from({ length: count }, (_, index) => wallOf(from + index * step));
  // What repeats within the hour keeps its pace through the hour that comes twice.
  return walls.flatMap((wall) => (step <= 60 ? clock.all(wall) : clock.one(wall)));
}
