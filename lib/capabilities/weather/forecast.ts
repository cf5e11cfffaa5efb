import { z } from 'zod';
import type { Place } from './places';
import { conditions, reading, type Report, unitNames, type Units } from './report';
import { type Client, request } from './request';

const series = z.array(reading);

const variables = {
  current: {
    temperature_2m: reading,
    apparent_temperature: reading,
    relative_humidity_2m: reading,
    wind_speed_10m: reading,
    weather_code: reading,
    is_day: reading,
  },
  hourly: { temperature_2m: series, precipitation_probability: series },
  daily: {
    weather_code: series,
    temperature_2m_min: series,
    temperature_2m_max: series,
    precipitation_sum: series,
    precipitation_probability_max: series,
    wind_speed_10m_max: series,
  },
};

const answerSchema = z.object({
  timezone: z.string(),
  current: z.object({ time: z.string(), ...variables.current }),
  hourly: z.object({ time: z.array(z.string()), ...variables.hourly }),
  daily: z.object({ time: z.array(z.iso.date()), ...variables.daily }),
});

const unitQueries = {
  metric: { temperature_unit: 'celsius', wind_speed_unit: 'kmh', precipitation_unit: 'mm' },
  imperial: { temperature_unit: 'fahrenheit', wind_speed_unit: 'mph', precipitation_unit: 'inch' },
};

const hoursAhead = 12;

function nameOf(code: number | null = null): string {
  return conditions.get(code)?.name ?? 'Unknown';
}

export async function forecast(
  client: Client,
  place: Place,
  { days, units }: { days: number; units: Units },
): Promise<Report> {
  const query = {
    latitude: String(place.latitude),
    longitude: String(place.longitude),
    current: Object.keys(variables.current).join(),
    hourly: Object.keys(variables.hourly).join(),
    daily: Object.keys(variables.daily).join(),
    timezone: 'auto',
    // The hours ahead may reach into tomorrow.
    forecast_days: String(Math.max(days, 2)),
    ...unitQueries[units],
  };
  const { timezone, current, hourly, daily } = await request(
    client,
    client.forecastUrl,
    query,
    answerSchema,
  );
  const hours = hourly.time.map((time, index) => ({
    time,
    temperature: hourly.temperature_2m[index] ?? null,
    precipitation_percent: hourly.precipitation_probability[index] ?? null,
  }));
  return {
    place: place.label,
    timezone,
    units: unitNames[units],
    now: {
      time: current.time,
      conditions: nameOf(current.weather_code),
      is_day: current.is_day !== 0,
      temperature: current.temperature_2m,
      feels_like: current.apparent_temperature,
      humidity_percent: current.relative_humidity_2m,
      wind: current.wind_speed_10m,
    },
    hours: hours.filter(({ time }) => time > current.time).slice(0, hoursAhead),
    days: daily.time.slice(0, days).map((date, index) => ({
      date,
      conditions: nameOf(daily.weather_code[index]),
      low: daily.temperature_2m_min[index] ?? null,
      high: daily.temperature_2m_max[index] ?? null,
      precipitation: daily.precipitation_sum[index] ?? null,
      precipitation_percent: daily.precipitation_probability_max[index] ?? null,
      wind: daily.wind_speed_10m_max[index] ?? null,
    })),
  };
}
