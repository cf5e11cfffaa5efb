import { startOf } from '../acts/toolkit';
import type { Github } from './client';

const markerPattern = /<!-- docket:(\w+) -->|^Docket-Call: (\w+)$/gm;

/** With a comment that GitHub does not show, by which the call knows its own work. */
export function marked({ context }: Github, body = ''): string {
  return `${body}\n\n<!-- docket:${context.callId} -->`.trimStart();
}

/** The same for a commit message, as a trailer. */
export function withTrailer({ context }: Github, message: string): string {
  const trimmed = message.trimEnd();
  const endsInTrailers = /\n\n([\w-]+: .+\n)*[\w-]+: .+$/.test(trimmed);
  return `${trimmed}\n${endsInTrailers ? '' : '\n'}Docket-Call: ${context.callId}`;
}

export function markersIn(text: string | null | undefined): string[] {
  const found = text?.matchAll(markerPattern) ?? [];
  return [...found].flatMap(([, comment, trailer]) => comment ?? trailer ?? []);
}

export function isOwn({ context }: Github, text: string | null | undefined): boolean {
  return markersIn(text).includes(context.callId);
}

export function unmarked(text: string | null | undefined): string {
  return text?.replaceAll(markerPattern, '').trimEnd() ?? '';
}

/** A minute early, in case GitHub's clock is behind ours. */
export function sinceStart({ context }: Github): string {
  return new Date(startOf(context).getTime() - 60_000).toISOString();
}

const searchedPages = 5;
const perPage = 100;

/** Looks through a list for what this call made. */
export async function findOwn<Item extends { body?: string | null }>(
  github: Github,
  list: (paging: { page: number; per_page: number }) => Promise<Item[]>,
): Promise<Item | undefined> {
  for (let page = 1; page <= searchedPages; page += 1) {
    const items = await list({ page, per_page: perPage });
    const own = items.find(({ body }) => isOwn(github, body));
    if (own || items.length < perPage) return own;
  }
  return undefined;
}
