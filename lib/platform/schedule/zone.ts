// A "wall" is what a zone's clocks show, as the milliseconds at which clocks in UTC show the same.

export const dayMilliseconds = 86_400_000;

/** Making a formatter costs far more than using one. */
const formatters = new Map<string, Intl.DateTimeFormat>();

function offsetAt(instant: number, zone: string): number {
  // Zone names ignore case, so each spelling would otherwise be kept for ever.
  const key = zone.toLowerCase();
  const formatter =
    formatters.get(key) ??
    new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  formatters.set(key, formatter);
  const [, sign, hours = 0, minutes = 0] =
    /GMT([+-])(\d\d):(\d\d)/.exec(formatter.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

export function wallAt(instant: number, zone: string): number {
  return instant + offsetAt(instant, zone);
}

export interface DayClock {
  /** When the clocks show it: never if they skip it, and twice if they go back over it. */
  all(wall: number): number[];
  /** The first of those. A skipped time moves on by the skip, so 02:30 becomes 03:30. */
  one(wall: number): number;
}

/** Reads the walls of one day, counted from 1970. */
export function clockOn(day: number, zone: string): DayClock {
  const before = offsetAt((day - 1) * dayMilliseconds, zone);
  const after = offsetAt((day + 2) * dayMilliseconds, zone);
  const all = (wall: number): number[] =>
    before === after
      ? [wall - before]
      : [wall - before, wall - after].filter((instant) => wallAt(instant, zone) === wall);
  return { all, one: (wall) => all(wall)[0] ?? wall - before };
}

/** The instant of a valid `YYYY-MM-DDTHH:MM` in the zone, by the rule of `DayClock.one`. */
export function instantOf(local: string, zone: string): Date {
  const wall = Date.parse(`${local}Z`);
  return new Date(clockOn(Math.floor(wall / dayMilliseconds), zone).one(wall));
}
