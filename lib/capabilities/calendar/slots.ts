import { instantOf, wallAt } from '@/lib/platform/schedule/zone';
import { addDays, dayAt, minuteMilliseconds } from '../google/clock';
import type { Span } from './timing';

/** When someone can meet, on their own clock. An `end` that is not after `start` is the next day's. */
export interface Hours {
  zone: string;
  start: string;
  end: string;
}

export interface Wanted {
  range: Span;
  minutes: number;
  /** Kept clear before and after whatever is busy. */
  bufferMinutes: number;
  weekends: boolean;
  /** Everyone's. The first one's clock decides where slots start. */
  hours: [Hours, ...Hours[]];
  busy: Span[];
}

const step = 15 * minuteMilliseconds;

/** Each day is worked out on that day's clock, as zones change their clocks on different days. */
function windowsOf({ zone, start, end }: Hours, { range, weekends }: Wanted): Span[] {
  const windows: Span[] = [];
  const last = dayAt(range.end, zone);
  for (let day = addDays(dayAt(range.start, zone), -1); day <= last; day = addDays(day, 1)) {
    if (!weekends && new Date(day).getUTCDay() % 6 === 0) continue;
    const opens = instantOf(`${day}T${start}`, zone).getTime();
    const closes = instantOf(`${end > start ? day : addDays(day, 1)}T${end}`, zone).getTime();
    const before = windows.at(-1);
    if (before && before.end >= opens) before.end = closes;
    else windows.push({ start: opens, end: closes });
  }
  return windows;
}

function intersect(some: Span[], others: Span[]): Span[] {
  return some
    .flatMap((one) =>
      others.map((other) => ({
        start: Math.max(one.start, other.start),
        end: Math.min(one.end, other.end),
      })),
    )
    .filter(({ start, end }) => start < end);
}

function gapsBetween(busy: Span[], buffer: number): Span[] {
  const gaps: Span[] = [];
  let free = -Infinity;
  for (const { start, end } of busy.toSorted((one, other) => one.start - other.start)) {
    if (start - buffer > free) gaps.push({ start: free, end: start - buffer });
    free = Math.max(free, end + buffer);
  }
  return [...gaps, { start: free, end: Infinity }];
}

/** The stretches in which everyone can meet for long enough, in order, each from a quarter hour. */
export function freeStretches(wanted: Wanted): Span[] {
  const { range, hours, busy, minutes, bufferMinutes } = wanted;
  const open = hours.map((one) => windowsOf(one, wanted)).reduce(intersect, [range]);
  return intersect(open, gapsBetween(busy, bufferMinutes * minuteMilliseconds))
    .map(({ start, end }) => {
      const wall = wallAt(start, hours[0].zone);
      return { start: start + Math.ceil(wall / step) * step - wall, end };
    })
    .filter(({ start, end }) => end - start >= minutes * minuteMilliseconds);
}
