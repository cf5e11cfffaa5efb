import { z } from 'zod';
import { ToolError } from '@/lib/core/tools/tool';
import { clockOn, dayMilliseconds, instantOf, wallAt } from '@/lib/platform/schedule/zone';

export const minuteMilliseconds = 60_000;

const momentPattern =
  /^((?:19|2[01])\d\d-\d\d-\d\d)(?:T(\d\d:\d\d)(?::[0-5]\d(?:\.\d+)?)?(Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?$/;

const dayFormat = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeZone: 'UTC' });

function wallText(wall: number): string {
  return new Date(wall).toISOString().slice(0, 16);
}

/** A day, a time on someone's clock, or a time with its offset. */
export const momentSchema = z.string().refine((text) => {
  const [, day, time = '00:00'] = momentPattern.exec(text) ?? [];
  const wall = Date.parse(`${day}T${time}Z`);
  return !Number.isNaN(wall) && wallText(wall) === `${day}T${time}`;
}, 'Give a real date as 2027-03-14, or a time as 2027-03-14T09:30.');

export function isDay(moment: string): boolean {
  return !moment.includes('T');
}

export function addDays(day: string, days: number): string {
  return wallText(Date.parse(day) + days * dayMilliseconds).slice(0, 10);
}

export function daysBetween(first: string, last: string): number {
  return (Date.parse(last) - Date.parse(first)) / dayMilliseconds;
}

/** A day means its start. A time that the clocks skip or repeat is refused, not guessed. */
export function startOf(moment: string, zone: string): number {
  if (isDay(moment)) return instantOf(`${moment}T00:00`, zone).getTime();
  if (momentPattern.exec(moment)?.[3]) return Date.parse(moment);
  const wall = Date.parse(`${moment}Z`);
  const [first, second] = clockOn(Math.floor(wall / dayMilliseconds), zone).all(wall);
  if (first === undefined) {
    throw new ToolError(`There is no ${moment} in ${zone}: the clocks go forward over it.`);
  }
  if (second === undefined) return first;
  const both = `${localTime(first, zone)} or ${localTime(second, zone)}`;
  throw new ToolError(`${moment} comes twice in ${zone}, as the clocks go back. Give ${both}.`);
}

/** A day means its end. */
export function endOf(moment: string, zone: string): number {
  return startOf(isDay(moment) ? addDays(moment, 1) : moment, zone);
}

/** Such as `2027-03-14T09:30+01:00`: the clock's time, and exact when it is given back. */
export function localTime(instant: number, zone: string): string {
  const wall = wallAt(instant, zone);
  const offset = wallText(Math.abs(wall - instant)).slice(11);
  return `${wallText(wall)}${wall < instant ? '-' : '+'}${offset}`;
}

export function dayAt(instant: number, zone: string): string {
  return localTime(instant, zone).slice(0, 10);
}

export function timeAt(instant: number, zone: string): string {
  return localTime(instant, zone).slice(11, 16);
}

export function describeDay(day: string): string {
  return dayFormat.format(Date.parse(day)).replace(',', '');
}

export function describeInstant(instant: number, zone: string): string {
  return `${describeDay(dayAt(instant, zone))}, ${timeAt(instant, zone)}`;
}

/** Such as "Tuesday 12 January 2027, 14:00–14:30 (Europe/Berlin)". */
export function describeSpan(start: number, end: number, zone: string): string {
  const isOneDay = dayAt(start, zone) === dayAt(end, zone);
  const until = isOneDay ? `–${timeAt(end, zone)}` : ` to ${describeInstant(end, zone)}`;
  return `${describeInstant(start, zone)}${until} (${zone})`;
}
