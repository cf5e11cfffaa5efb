import { z } from 'zod';

export const unitSystems = ['metric', 'imperial'] as const;
export type Units = (typeof unitSystems)[number];

export const unitNames = {
  metric: { temperature: '°C', wind: 'km/h', precipitation: 'mm' },
  imperial: { temperature: '°F', wind: 'mph', precipitation: 'in' },
};

export type Sky = 'clear' | 'partly' | 'cloud' | 'fog' | 'drizzle' | 'rain' | 'snow' | 'thunder';

/** By the WMO codes that Open-Meteo uses. */
export const conditions = new Map<number | null, { name: string; sky: Sky }>([
  [0, { name: 'Clear', sky: 'clear' }],
  [1, { name: 'Mostly clear', sky: 'clear' }],
  [2, { name: 'Partly cloudy', sky: 'partly' }],
  [3, { name: 'Overcast', sky: 'cloud' }],
  [45, { name: 'Fog', sky: 'fog' }],
  [48, { name: 'Freezing fog', sky: 'fog' }],
  [51, { name: 'Light drizzle', sky: 'drizzle' }],
  [53, { name: 'Drizzle', sky: 'drizzle' }],
  [55, { name: 'Dense drizzle', sky: 'drizzle' }],
  [56, { name: 'Light freezing drizzle', sky: 'drizzle' }],
  [57, { name: 'Freezing drizzle', sky: 'drizzle' }],
  [61, { name: 'Light rain', sky: 'rain' }],
  [63, { name: 'Rain', sky: 'rain' }],
  [65, { name: 'Heavy rain', sky: 'rain' }],
  [66, { name: 'Light freezing rain', sky: 'rain' }],
  [67, { name: 'Freezing rain', sky: 'rain' }],
  [71, { name: 'Light snow', sky: 'snow' }],
  [73, { name: 'Snow', sky: 'snow' }],
  [75, { name: 'Heavy snow', sky: 'snow' }],
  [77, { name: 'Snow grains', sky: 'snow' }],
  [80, { name: 'Light showers', sky: 'rain' }],
  [81, { name: 'Showers', sky: 'rain' }],
  [82, { name: 'Violent showers', sky: 'rain' }],
  [85, { name: 'Snow showers', sky: 'snow' }],
  [86, { name: 'Heavy snow showers', sky: 'snow' }],
  [95, { name: 'Thunderstorm', sky: 'thunder' }],
  [96, { name: 'Thunderstorm with hail', sky: 'thunder' }],
  [99, { name: 'Thunderstorm with heavy hail', sky: 'thunder' }],
]);

/** Null where the weather model has no value. */
export const reading = z.number().nullable();

/** Its times are the place's own. */
export const reportSchema = z.object({
  place: z.string(),
  /** Smaller places of the same name. */
  not: z.array(z.string()).optional(),
  timezone: z.string(),
  units: z.object({ temperature: z.string(), wind: z.string(), precipitation: z.string() }),
  now: z.object({
    time: z.string(),
    conditions: z.string(),
    is_day: z.boolean(),
    temperature: reading,
    feels_like: reading,
    humidity_percent: reading,
    wind: reading,
  }),
  hours: z.array(
    z.object({ time: z.string(), temperature: reading, precipitation_percent: reading }),
  ),
  days: z.array(
    z.object({
      date: z.iso.date(),
      conditions: z.string(),
      low: reading,
      high: reading,
      precipitation: reading,
      precipitation_percent: reading,
      wind: reading,
    }),
  ),
});
export type Report = z.infer<typeof reportSchema>;

export const choiceSchema = z.object({ ambiguous: z.string(), places: z.array(z.string()) });
export type Choice = z.infer<typeof choiceSchema>;
