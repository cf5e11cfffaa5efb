import type { Target } from '@/lib/core/journal/events';

/** A web address in prose: it may hold paired brackets, and does not end in punctuation. */
export const linkPattern =
  /https?:\/\/(?:[^\s<>|`"()]|\([^\s<>|`"()]*\))*(?:[^\s<>|`"().,;:!?'*_~\]]|\([^\s<>|`"()]*\))/gi;

/** The addresses in what is about to be published, so that the card can say where each came from. */
export function linksIn(...texts: (string | undefined)[]): Target[] {
  const links = texts.flatMap((text) => text?.match(linkPattern) ?? []);
  return [...new Set(links)].map((value) => ({ kind: 'url', value }));
}
