import { z } from 'zod';

const text = z.string().optional();

/** An event as tools return it and cards show it. */
export const eventSchema = z.object({
  id: z.string(),
  calendar_id: text,
  title: z.string(),
  when: z.string(),
  /** Days for an all-day event, where `end` is the last. Otherwise times on the user's clock. */
  start: z.string(),
  end: z.string(),
  /** Its own zone, where that is not the user's. */
  timezone: text,
  location: text,
  description: text,
  organizer: text,
  my_response: text,
  guests: z
    .array(z.object({ address: z.string(), response: text, optional: z.boolean().optional() }))
    .optional(),
  more_guests: z.number().optional(),
  series_id: text,
  recurrence: z.array(z.string()).optional(),
  repeats: text,
  /** It does not make the user busy. */
  free: z.boolean().optional(),
  cancelled: z.boolean().optional(),
  meet_url: text,
  url: text,
  conflicts: z.array(z.string()).optional(),
});

export type PresentedEvent = z.infer<typeof eventSchema>;

export const slotsSchema = z.object({
  slots: z.array(
    z.object({
      start: z.string(),
      end: z.string(),
      when: z.string(),
      elsewhere: z.array(z.string()).optional(),
      free_until: z.string(),
    }),
  ),
  /** Calendars that could not be seen, and so were not considered. */
  unknown: z.array(z.string()).optional(),
});
