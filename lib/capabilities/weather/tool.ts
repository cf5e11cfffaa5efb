import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, type Tool, ToolError } from '@/lib/core/tools/tool';
import { forecast } from './forecast';
import { findPlaces, type Match } from './places';
import { type Choice, type Report, unitSystems } from './report';
import type { Client } from './request';
import type { WeatherService } from './settings';

const input = z.object({
  location: z
    .string()
    .trim()
    .min(2)
    .max(200)
    .describe('A town or postcode, as in "Paris" or "Paris, Texas". Or "latitude, longitude"'),
  days: optional(z.int().min(1).max(16)).describe('From today. 5 by default'),
  units: optional(z.enum(unitSystems)),
});

const coordinates = /^(-?\d{1,3}(?:\.\d+)?)\s*,\s*(-?\d{1,3}(?:\.\d+)?)$/;

async function locate(client: Client, location: string): Promise<Match> {
  const [, latitude, longitude] = coordinates.exec(location)?.map(Number) ?? [];
  if (latitude === undefined || longitude === undefined) return findPlaces(client, location);
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) {
    throw new ToolError('Latitude goes from -90 to 90, and longitude from -180 to 180.');
  }
  return { places: [{ label: location, latitude, longitude }], isClear: true };
}

function hostOf({ forecastUrl, geocodingUrl }: WeatherService): string {
  const hosts = [geocodingUrl, forecastUrl].map((url) =>
    new URL(url).host.replace(/^.*\.(?=open-meteo\.com$)/, ''),
  );
  return [...new Set(hosts)].join(', ');
}

export function weatherTool(service: WeatherService): Tool {
  return defineTool({
    name: 'get_weather',
    description:
      'Get the weather at a place: now, the next 12 hours, and a forecast for up to 16 days.',
    rare: true,
    impersonal: true,
    host: hostOf(service),
    source: 'a weather service',
    input,
    effect: 'read',
    summarize: ({ location }) => `Look up the weather in ${location}`,
    async run({ location, days = 5, units = service.units }, { signal }): Promise<Report | Choice> {
      const client = { ...service, signal };
      const { places, isClear } = await locate(client, location);
      const [place] = places;
      const labels = places.map(({ label }) => label);
      if (!place) {
        throw new ToolError(
          `No place called “${location}” was found. Try a nearby town, with the region or country in full after a comma.`,
        );
      }
      if (!isClear) {
        const ambiguous = 'Call again with one of these. Ask the user, unless you know which.';
        return { ambiguous, places: labels };
      }
      const report = await forecast(client, place, { days, units });
      return { ...report, not: labels.length > 1 ? labels.slice(1, 4) : undefined };
    },
  });
}
