import { z } from 'zod';
import { ToolError } from '@/lib/core/tools/tool';
import { excerpt } from '@/lib/platform/text';
import { type Findings, limits, type Query, tidyHits } from './results';
import { askService, endpoint } from './service';

const text = z.string().nullish().catch(null);

const answerSchema = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, publishedDate: text })),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

const advice: Record<number, string> = {
  403: 'An admin must add json to search.formats in its settings.yml.',
  429: 'Its limiter turned Docket away. An admin can list this server in pass_ip, in limiter.toml.',
};

/** To SearXNG, a word that starts with one of these picks an engine, a language or another site. */
const command = /(?<=^|\s)[!?:<]+/g;

export async function searchSearxng(
  base: string,
  { query, recency }: Query,
  signal: AbortSignal,
): Promise<Findings> {
  const words = query
    .replaceAll(/\p{Cc}/gu, ' ')
    .replaceAll(command, '')
    .trim();
  if (!words) throw new ToolError('The query has no words to search for.');
  const url = endpoint(base, /\/search$/, '/search');
  url.searchParams.set('q', words);
  url.searchParams.set('format', 'json');
  if (recency) url.searchParams.set('time_range', recency);
  const answer = await askService({
    name: 'SearXNG',
    url,
    schema: answerSchema,
    explain: (status) => advice[status],
    signal,
    seconds: limits.searchSeconds,
  });

  const results = tidyHits(
    answer.results.map((hit) => ({ ...hit, snippet: hit.content, published: hit.publishedDate })),
  );
  const down = answer.unresponsive_engines.map(([name, why]) => `${String(name)} (${String(why)})`);
  if (down.length === 0) return { results };
  const engines = excerpt(down.join(', '), 300);
  // It answers 200 even when every engine has failed, which is not the same as finding nothing.
  if (results.length === 0) throw new ToolError(`SearXNG's engines did not answer: ${engines}.`);
  return { results, warning: `Some search engines did not answer: ${engines}.` };
}
