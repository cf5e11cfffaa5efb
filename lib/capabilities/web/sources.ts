import { type CallState, stepsOf, textOf, type TurnState } from '@/lib/core/journal/state';
import { mainRunId } from '@/lib/core/journal/events';
import { type Findings, findingsSchema, type PagePart, pagePartSchema } from './results';

export interface Source {
  title: string;
  url: string;
  /** Whether the page was opened, or only seen in a list of results. */
  wasRead: boolean;
}

export function findingsOf({ name, result }: CallState): Findings | undefined {
  return name === 'web_search' ? findingsSchema.safeParse(result?.output).data : undefined;
}

export function pageOf({ name, result }: CallState): PagePart | undefined {
  return name === 'scrape_url' ? pagePartSchema.safeParse(result?.output).data : undefined;
}

/**
 * The pages that any run of the turn read, and the search results that one of them cited. Each
 * comes from a tool's result, so a link that a model made up is never among them.
 */
export function sourcesOf(turn: TurnState): Source[] {
  const calls = Object.values(turn.calls);
  const pages = calls.flatMap((call) => pageOf(call) ?? []);
  const hits = calls.flatMap((call) => findingsOf(call)?.results ?? []);
  if (pages.length + hits.length === 0) return [];

  const steps = [...(turn.runs[mainRunId]?.steps ?? []), ...stepsOf(turn)];
  const cited = linksIn(steps.map((step) => textOf(step.parts)).join('\n'));
  const placeOf = ({ url }: Source): number => cited.indexOf(sameness(url));
  const all = [
    ...hits.map(({ title, url }) => ({ title, url, wasRead: false })),
    ...pages.map(({ title, url }) => ({ title, url, wasRead: true })),
  ];
  const distinct = [...new Map(all.map((source) => [sameness(source.url), source])).values()];
  return [
    ...distinct
      .filter((source) => placeOf(source) >= 0)
      .toSorted((one, other) => placeOf(one) - placeOf(other)),
    ...distinct.filter((source) => placeOf(source) < 0 && source.wasRead),
  ];
}

function linksIn(text: string): string[] {
  const links = text.match(/https?:\/\/(?:[^\s<>()"\]]|\([^\s<>()]*\))+/g) ?? [];
  return links.map((link) => sameness(link.replace(/[.,;:!?*]+$/, '')));
}

function sameness(link: string): string {
  const url = URL.parse(link);
  return url ? url.host + url.pathname.replace(/\/$/, '') + url.search : link;
}
