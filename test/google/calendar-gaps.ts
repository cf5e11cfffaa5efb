import { randomUUID } from 'node:crypto';
import type { calendar_v3 } from '@googleapis/calendar';
import { RRuleTemporal } from 'rrule-temporal';
import {
  account,
  type Direct,
  failure,
  noContent,
  notFound,
  pageOf,
  type Routed,
  routes,
} from './wire.ts';

export type Event = calendar_v3.Schema$Event;

interface Held {
  calendarId: string;
  event: Event;
  /** The id of its copy in `emulate`, which answers lists and free/busy. A series itself has none. */
  twin?: string;
}

const base = '/calendar/v3';
const mostOccurrences = 12;

const instantOf = (edge: Event['start']) => Date.parse((edge?.dateTime ?? edge?.date)!);
const compact = (iso: string) => iso.replaceAll(/[-:]|\.\d+/g, '');

/** Patch semantics: objects merge, arrays are replaced, and null deletes. */
function merge(target: unknown, patch: object): object {
  const merged: Record<string, unknown> = { ...(target as object) };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else if (typeof value !== 'object' || Array.isArray(value)) merged[key] = value;
    else merged[key] = merge(merged[key], value);
  }
  return merged;
}

function problemOf({ id, start, end, recurrence }: Event) {
  if (!/^[a-v\d]{5,1024}(_\w+)?$/.test(id!)) return 'Invalid resource id value.';
  if (!start || !end || (start.date && start.dateTime) || !start.date !== !end.date) {
    return 'Invalid start time.';
  }
  if (!(instantOf(start) < instantOf(end))) return 'The specified time range is empty.';
  return recurrence && start.dateTime && !start.timeZone
    ? 'Missing time zone definition.'
    : undefined;
}

function occurrencesOf({ recurrence, ...series }: Event): Event[] {
  const { date, timeZone } = series.start!;
  const tzid = timeZone ?? 'UTC';
  const first = instantOf(series.start);
  const local = new Date(first).toLocaleString('sv', { timeZone: tzid }).replace(' ', 'T');
  const rules = recurrence!.join('\n').replace(/UNTIL=(\d{8})\b/, 'UNTIL=$1T235959Z');
  const rule = new RRuleTemporal({
    rruleString: `DTSTART;TZID=${tzid}:${compact(local)}\n${rules}`,
  });
  const edge = (instant: number) => {
    const dateTime = new Date(instant).toISOString();
    return date ? { date: dateTime.slice(0, 10) } : { dateTime, timeZone };
  };
  return rule
    .all((_, index) => index < mostOccurrences)
    .map(({ epochMilliseconds: at }) => ({
      ...series,
      id: `${series.id}_${compact((edge(at).date ?? edge(at).dateTime)!)}`,
      recurringEventId: series.id,
      originalStartTime: edge(at),
      start: edge(at),
      end: edge(at + instantOf(series.end) - first),
    }));
}

/** `emulate` keeps few of an event's fields, and cannot get, patch or repeat one. This holds the rest. */
export function calendarGaps(emulate: Direct) {
  const held = new Map<string, Held>();
  const madeCalendars = new Map<string, object>();
  const idOf = (calendarId: string) => (calendarId === 'primary' ? account : calendarId);
  const eventsPath = (calendarId: string) => `${base}/calendars/${calendarId}/events`;
  const instancesOf = (id: string) =>
    [...held.values()].map(({ event }) => event).filter((one) => one.recurringEventId === id);

  async function put(calendarId: string, given: Event): Promise<Event> {
    const event = { ...given, etag: `"${randomUUID()}"` };
    const old = held.get(event.id!);
    const entry: Held = { calendarId, event };
    held.set(event.id!, entry);
    if (old?.twin) await emulate('DELETE', `${eventsPath(old.calendarId)}/${old.twin}`);
    if (event.recurrence) {
      const due = occurrencesOf(event);
      for (const gone of instancesOf(event.id!)) {
        if (due.some(({ id }) => id === gone.id)) continue;
        await put(calendarId, { ...gone, status: 'cancelled' });
      }
      for (const one of due) {
        if (held.get(one.id!)?.event.status !== 'cancelled') await put(calendarId, one);
      }
    } else if (event.status !== 'cancelled') {
      const declined = event.attendees?.some(
        (one) => one.self && one.responseStatus === 'declined',
      );
      const twin = { ...event, transparency: declined ? 'transparent' : event.transparency };
      entry.twin = (await emulate('POST', eventsPath(calendarId), twin)).id;
    }
    return event;
  }

  function completed(event: Event, query = new URLSearchParams()): Event {
    const id = event.id ?? randomUUID().replaceAll('-', '');
    const hasCall = event.conferenceData && query.get('conferenceDataVersion') === '1';
    return {
      status: 'confirmed',
      organizer: { email: account, self: true },
      htmlLink: `https://www.google.com/calendar/event?eid=${id}`,
      ...event,
      id,
      ...(hasCall && {
        hangoutLink: 'https://meet.google.com/abc-defg-hij',
        conferenceData: { conferenceId: 'abc-defg-hij' },
      }),
      attendees: event.attendees?.map((one) => ({
        responseStatus: 'needsAction',
        self: one.email === account || undefined,
        ...one,
      })),
    };
  }

  async function store(calendarId: string, event: Event, { request }: Routed) {
    const whole = completed(event, request.query);
    const problem = problemOf(whole);
    return problem ? failure(400, 'invalid', problem) : put(calendarId, whole);
  }

  const withEvent = (handle: (found: Held, routed: Routed) => unknown) => (routed: Routed) => {
    const found = held.get(routed.ids[1]!);
    if (found?.calendarId !== idOf(routed.ids[0]!)) return notFound();
    const etag = routed.request.headers.get('if-match') ?? found.event.etag;
    if (etag !== found.event.etag) return failure(412, 'conditionNotMet', 'Precondition Failed');
    return handle(found, routed);
  };

  const interceptor = routes(`${base}/`, {
    async 'GET users/me/calendarList'({ forward }) {
      const { items } = await (await forward()).json();
      return { items: [...items, ...madeCalendars.values()] };
    },
    'POST calendars'({ body }) {
      const id = `${randomUUID()}@group.calendar.google.com`;
      madeCalendars.set(id, { id, ...body, accessRole: 'owner' });
      return { id, ...body };
    },
    'DELETE calendars/([^/]+)': ({ ids }) =>
      madeCalendars.delete(ids[0]!) ? noContent() : notFound(),
    async 'POST freeBusy'({ forward, body }) {
      const answer = await (await forward()).json();
      const unseen = { errors: [{ domain: 'global', reason: 'notFound' }], busy: [] };
      for (const { id } of body.items) answer.calendars[id] ??= unseen;
      return answer;
    },
    async 'GET calendars/[^/]+/events'({ forward }) {
      const response = await forward();
      if (!response.ok) return response;
      const page = await response.json();
      const items = page.items.map(
        (one: Event) => [...held.values()].find(({ twin }) => twin === one.id)?.event ?? one,
      );
      return { ...page, items, timeZone: 'Europe/Berlin' };
    },
    'POST calendars/([^/]+)/events'(routed) {
      if (held.has(routed.body.id)) return failure(409, 'duplicate', 'The identifier exists.');
      return store(idOf(routed.ids[0]!), routed.body, routed);
    },
    'GET calendars/([^/]+)/events/([^/]+)': withEvent(({ event }) => event),
    'GET calendars/([^/]+)/events/([^/]+)/instances': withEvent(({ event }, { request }) => {
      const [min, max] = ['timeMin', 'timeMax'].map((name) => Date.parse(request.query.get(name)!));
      const live = instancesOf(event.id!).filter(
        ({ status, start, end }) =>
          status !== 'cancelled' && instantOf(end) > min! && instantOf(start) < max!,
      );
      return pageOf(live, request.query, 'maxResults');
    }),
    'PATCH calendars/([^/]+)/events/([^/]+)': withEvent(({ calendarId, event }, routed) => {
      const { attendeesOmitted, ...change } = routed.body;
      if (attendeesOmitted) {
        change.attendees = event.attendees?.map((one) => (one.self ? change.attendees[0] : one));
      }
      return store(calendarId, merge(event, change), routed);
    }),
    'POST calendars/([^/]+)/events/([^/]+)/move': withEvent(({ event }, { request }) =>
      put(idOf(request.query.get('destination')!), event),
    ),
    'DELETE calendars/([^/]+)/events/([^/]+)': withEvent(async ({ calendarId, event }) => {
      if (event.status === 'cancelled') return failure(410, 'deleted', 'Resource has been deleted');
      await put(calendarId, { ...event, status: 'cancelled' });
      return noContent();
    }),
  });

  return {
    interceptor,
    /** Stores or replaces an event, as if someone had done it in Google Calendar. */
    addEvent: (event: Event, calendarId = account) => put(calendarId, completed(event)),
    event: (id: string) => held.get(id)!.event,
    /** What `emulate` itself holds. */
    listed: async (query: string): Promise<Event[]> =>
      (
        await emulate(
          'GET',
          `${eventsPath('primary')}?maxResults=250&q=${encodeURIComponent(query)}`,
        )
      ).items,
  };
}
