import { z } from 'zod';
import { type Client, request } from './request';

const hitSchema = z.object({
  name: z.string(),
  latitude: z.number(),
  longitude: z.number(),
  population: z.number().optional(),
  country: z.string().optional(),
  country_code: z.string().optional(),
  admin1: z.string().optional(),
  admin2: z.string().optional(),
});
type Hit = z.infer<typeof hitSchema>;

/** With no match, `results` is left out. */
const answerSchema = z.object({ results: z.array(hitSchema).default([]) });

export interface Place {
  label: string;
  latitude: number;
  longitude: number;
}

export interface Match {
  /** Places of one name, the likeliest first. */
  places: Place[];
  /** Whether the first is what people mean by that name. */
  isClear: boolean;
}

/** Paris is in France without asking, and Springfield is not in Missouri. */
const clearLead = 5;
const mostPlaces = 6;

function fold(text: string): string {
  return text
    .normalize('NFD')
    .replaceAll(/[\p{M}.]/gu, '')
    .trim()
    .toLowerCase();
}

function labelOf({ name, admin1, country, country_code: code }: Hit): string {
  return [...new Set([name, admin1, country ?? code])].filter(Boolean).join(', ');
}

const countryCodes = new Map([
  ['uk', 'gb'],
  ['usa', 'us'],
]);

function liesIn(hit: Hit, region: string): boolean {
  const wanted = countryCodes.get(fold(region)) ?? fold(region);
  const areas = [hit.country, hit.country_code, hit.admin1, hit.admin2];
  return areas.some((area) => area && fold(area) === wanted);
}

async function search(client: Client, name: string): Promise<Hit[]> {
  const query = { name, count: '100', language: 'en' };
  return (await request(client, client.geocodingUrl, query, answerSchema)).results;
}

export async function findPlaces(client: Client, text: string): Promise<Match> {
  const [name = '', ...regions] = text.split(',').flatMap((part) => part.trim() || []);
  let hits = await search(client, text);
  // Older servers take no region after the name, and newer ones only some.
  if (hits.length === 0 && regions.length > 0) {
    const everywhere = await search(client, name);
    hits = everywhere.filter((hit) => regions.every((region) => liesIn(hit, region)));
  }
  const [top] = hits;
  if (!top) return { places: [], isClear: false };

  // The search is fuzzy and knows other languages: "Roma" finds Rome first, and "Bath" finds Bathurst.
  const names = new Set([fold(name), fold(top.name)]);
  const namesakes = hits
    .filter((hit) => names.has(fold(hit.name)))
    .toSorted((one, other) => (other.population ?? 0) - (one.population ?? 0));
  const distinct = [...Map.groupBy(namesakes, labelOf).values()].flatMap(([hit]) => hit ?? []);
  const [first, second] = distinct;
  return {
    places: distinct
      .slice(0, mostPlaces)
      .map((hit) => ({ label: labelOf(hit), latitude: hit.latitude, longitude: hit.longitude })),
    isClear: !second || (first?.population ?? 0) > (second.population ?? 0) * clearLead,
  };
}
