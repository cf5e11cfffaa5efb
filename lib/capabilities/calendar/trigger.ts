import { excerpt } from '@/lib/platform/text';
import type { Caller, Firing } from '../connections/call';
import { minuteMilliseconds } from '../google/clock';
import { eventsIn, madeBy, myResponse, presentEvent } from './events';
import { instantAt } from './timing';

/**
 * Timed events on the primary calendar that start within the next `minutesBefore`. Declined ones,
 * working locations and those that Docket made are left out. A moved event fires again.
 */
export async function findUpcomingEvents(
  caller: Caller,
  { minutesBefore, query }: { minutesBefore: number; query?: string | null },
  now: Date,
): Promise<Firing[]> {
  const [start, last] = [now.getTime(), now.getTime() + minutesBefore * minuteMilliseconds];
  // Google's upper bound is exclusive, and counts whole seconds.
  const span = { start, end: last + 1000 };
  const { events, zone = 'UTC' } = await eventsIn(caller, 'primary', span, query || undefined);
  const due = events.filter((event) => {
    const begins = event.start?.dateTime ? instantAt(event.start, zone) : -Infinity;
    const isOurs = event.extendedProperties?.private?.[madeBy] !== undefined;
    const isMeeting = event.eventType !== 'workingLocation' && myResponse(event) !== 'declined';
    return begins >= start && begins <= last && isMeeting && !isOurs;
  });
  return Promise.all(
    due.map(async (event) => {
      const payload = await presentEvent(event, { calendarId: 'primary', zone });
      const key = `${payload.id}@${instantAt(event.start, zone)}`;
      return { key, summary: `${excerpt(payload.title, 120)}, ${payload.when}`, payload };
    }),
  );
}
