import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { localTime } from '../google/clock';
import { freeStretches, type Wanted } from './slots';

const quarter = 15 * 60_000;
const office = (zone: string) => ({ zone, start: '09:00', end: '17:00' });

test('Berlin and New York share an hour more between their clock changes', () => {
  const stretches = freeStretches({
    range: { start: Date.parse('2027-03-12T00:00Z'), end: Date.parse('2027-03-30T00:00Z') },
    minutes: 60,
    bufferMinutes: 0,
    weekends: false,
    hours: [office('Europe/Berlin'), office('America/New_York')],
    busy: [{ start: Date.parse('2027-03-16T00:00Z'), end: Date.parse('2027-03-26T00:00Z') }],
  });
  expect(stretches.map(({ start }) => localTime(start, 'Europe/Berlin'))).toEqual([
    '2027-03-12T15:00+01:00',
    '2027-03-15T14:00+01:00',
    '2027-03-26T14:00+01:00',
    '2027-03-29T15:00+02:00',
  ]);
});

test('a quarter hour is in a stretch exactly when every clock and calendar allows it', async () => {
  const zones = ['Europe/Berlin', 'America/New_York', 'Asia/Kathmandu', 'Australia/Lord_Howe'];
  const clocks = new Map(
    zones.map((timeZone) => [
      timeZone,
      new Intl.DateTimeFormat('en-GB', {
        timeZone,
        weekday: 'short',
        hour: '2-digit',
        minute: '2-digit',
      }),
    ]),
  );
  const hours = fc.record({
    zone: fc.constantFrom(...zones),
    start: fc.constantFrom('04:00', '09:00'),
    end: fc.constantFrom('17:00', '23:30'),
  });
  const property = fc.property(
    fc.constantFrom('2027-03-12', '2027-03-26', '2027-04-02', '2027-10-29'),
    fc.tuple(hours, hours),
    fc.array(fc.tuple(fc.nat(380), fc.integer({ min: 1, max: 30 })), { maxLength: 8 }),
    fc.boolean(),
    fc.constantFrom(0, 15),
    (day, everyone, taken, weekends, bufferMinutes) => {
      const at = (index: number) => Date.parse(day) + index * quarter;
      const busy = taken.map(([from, length]) => ({ start: at(from), end: at(from + length) }));
      const range = { start: at(0), end: at(384) };
      const wanted: Wanted = { range, minutes: 15, bufferMinutes, weekends, hours: everyone, busy };
      const stretches = freeStretches(wanted);
      const buffer = bufferMinutes * 60_000;
      const all = Array.from({ length: 384 }, (_, index) => at(index));
      const allowed = all.filter(
        (now) =>
          busy.every(({ start, end }) => now + quarter + buffer <= start || now >= end + buffer) &&
          everyone.every(({ zone, start, end }) => {
            const shown = clocks.get(zone)!.format(now);
            return (
              (weekends || !shown.startsWith('S')) &&
              shown.slice(-5) >= start &&
              shown.slice(-5) < end
            );
          }),
      );
      expect(
        all.filter((now) => stretches.some(({ start, end }) => now >= start && now < end)),
      ).toEqual(allowed);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
