import { z } from 'zod';
import { excerpt } from '@/lib/platform/text';

export const limits = {
  queryCharacters: 400,
  urlCharacters: 2000,
  results: 8,
  searchSeconds: 30,
  modelSearchSeconds: 120,
  fetchSeconds: 30,
  firecrawlSeconds: 60,
  readSeconds: 30,
  readMegabytes: 512,
  pageMegabytes: 5,
  documentMegabytes: 25,
  /** Of one page in one result. The model asks for the rest by offset. */
  partCharacters: 30_000,
};

export const recencies = ['day', 'week', 'month', 'year'] as const;

export interface Query {
  query: string;
  recency?: (typeof recencies)[number];
}

const webAddress = z.url({ protocol: /^https?$/ }).max(limits.urlCharacters);

const hitSchema = z.object({
  title: z.string(),
  url: webAddress,
  snippet: z.string(),
  published: z.string().optional(),
});
export type Hit = z.infer<typeof hitSchema>;

/** What `web_search` returns. */
export const findingsSchema = z.object({
  results: z.array(hitSchema),
  /** From a model provider's search, which reads the results itself. */
  summary: z.string().optional(),
  warning: z.string().optional(),
});
export type Findings = z.infer<typeof findingsSchema>;

/** What `scrape_url` returns. */
export const pagePartSchema = z.object({
  /** After any redirects. */
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  pages: z.number().optional(),
  warning: z.string().optional(),
  characters: z.number(),
  next_offset: z.number().optional(),
  markdown: z.string(),
});
export type PagePart = z.infer<typeof pagePartSchema>;
export type WebPage = Omit<PagePart, 'characters' | 'next_offset'>;

type RawHit = { [Field in keyof Hit]?: string | null };

/** The first few that are web pages, once each. */
export function tidyHits(found: RawHit[], most = limits.results): Hit[] {
  const hits = new Map<string, Hit>();
  for (const { url, title, snippet, published } of found) {
    const address = webAddress.safeParse(url).data;
    if (!address || hits.has(address)) continue;
    hits.set(address, {
      title: excerpt(title ?? '', 200) || new URL(address).host,
      url: address,
      snippet: excerpt(snippet ?? '', 500),
      published: excerpt(published ?? '', 40) || undefined,
    });
  }
  return [...hits.values()].slice(0, most);
}
