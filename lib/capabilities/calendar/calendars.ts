import type { calendar_v3 } from '@googleapis/calendar';
import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, ToolError } from '@/lib/core/tools/tool';
import { timeZoneSchema } from '@/lib/platform/time';
import type { Caller } from '../connections/call';
import { defineAction, row } from '../google/action';
import { calendar } from '../google/api';
import { idSchema, lineSchema, nextCursor, paging } from '../google/inputs';

type Entry = calendar_v3.Schema$CalendarListEntry;

function present(entry: Entry): object {
  return {
    id: entry.id,
    name: entry.summaryOverride ?? entry.summary,
    timezone: entry.timeZone,
    access: entry.accessRole,
    primary: entry.primary ?? undefined,
  };
}

async function readCalendars(caller: Caller): Promise<Entry[]> {
  const entries: Entry[] = [];
  let pageToken: string | undefined;
  do {
    const wanted = { maxResults: 250, showHidden: true, pageToken };
    const page = await calendar.read(caller, ({ calendarList }) => calendarList.list(wanted));
    entries.push(...(page.items ?? []));
    pageToken = page.nextPageToken ?? undefined;
  } while (pageToken);
  return entries;
}

/** For a card. The primary calendar goes without saying. */
export async function calendarName(caller: Caller, id: string): Promise<string | undefined> {
  if (id === 'primary') return undefined;
  return (await readCalendars(caller)).find((entry) => entry.id === id)?.summary ?? id;
}

async function ownCalendar(caller: Caller, name: string): Promise<Entry | undefined> {
  const entries = await readCalendars(caller);
  return entries.find(({ summary, accessRole }) => summary === name && accessRole === 'owner');
}

const list = defineTool({
  name: 'calendar_list_calendars',
  description: "The user's calendars, with their ids, zones and what the user may do with each.",
  input: z.object(paging),
  effect: 'read',
  source: 'your calendars',
  summarize: () => 'List calendars',
  async run({ limit = 50, cursor }, context) {
    const wanted = { maxResults: limit, pageToken: cursor };
    const page = await calendar.read(context, ({ calendarList }) => calendarList.list(wanted));
    return { calendars: (page.items ?? []).map(present), ...nextCursor(page) };
  },
});

const create = defineAction({
  name: 'calendar_create_calendar',
  description: 'Create a further calendar, which only the user sees.',
  input: z.object({ name: lineSchema(200).trim().min(1), timezone: optional(timeZoneSchema) }),
  rare: true,
  summarize: ({ name }) => `Create the calendar “${name}”`,
  async plan({ name, timezone }, context) {
    // Google lets us choose no id, so a name that was free is the proof after a crash.
    if (await ownCalendar(context, name)) throw new ToolError(`“${name}” exists already.`);
    const requestBody = { summary: name, timeZone: timezone ?? context.timezone };
    return {
      preview: { kind: 'change', rows: [row('Name', name), row('Zone', requestBody.timeZone)] },
      perform: async () =>
        present(await calendar.write(context, (api) => api.calendars.insert({ requestBody }))),
    };
  },
  async confirm({ name }, context) {
    const made = await ownCalendar(context, name);
    return made && present(made);
  },
});

const remove = defineAction({
  name: 'calendar_delete_calendar',
  description: 'Delete a calendar that the user owns, with all its events.',
  input: z.object({ calendar_id: idSchema }),
  rare: true,
  summarize: () => 'Delete a calendar and all its events',
  async plan({ calendar_id: calendarId }, context) {
    const entry = (await readCalendars(context)).find(({ id }) => id === calendarId);
    if (!entry || entry.primary || entry.accessRole !== 'owner') {
      throw new ToolError(
        "Only a calendar of the user's own, and not the primary, can be deleted.",
      );
    }
    const rows = [
      row('Delete for good', entry.summary),
      row('Then', 'All its events are gone, also for everyone it is shared with'),
    ];
    return {
      preview: { kind: 'change', rows },
      async perform() {
        await calendar.write(context, ({ calendars }) => calendars.delete({ calendarId }));
        return { deleted: calendarId };
      },
    };
  },
  async confirm({ calendar_id }, context) {
    const remains = (await readCalendars(context)).some(({ id }) => id === calendar_id);
    return remains ? undefined : { deleted: calendar_id };
  },
});

export const calendarListTools = [list, create, remove];
