import { z } from 'zod';
import type { Core } from '@/lib/core/core';
import { isToolError, ToolError } from '@/lib/core/tools/tool';
import { type Backend, type Missing, readerOf, searcherOf } from './backends';
import type { Hit } from './results';
import { fromEnvironment, readWebSettings, type WebSettings } from './settings';
import { pageUrlSchema, querySchema } from './tools';

export interface WebSettingsView extends Pick<WebSettings, 'search' | 'reader'> {
  searxng_url: string | null;
  firecrawl_url: string | null;
  has_firecrawl_key: boolean;
  search_model: string | null;
  /** The fields that a variable sets, which the dashboard cannot change. */
  from_environment: string[];
  /** What serves each tool, or else why it is absent. */
  tools: Record<'web_search' | 'scrape_url', { through: string | null; missing: string | null }>;
}

export async function describeWeb(core: Core, tenantId: string): Promise<WebSettingsView> {
  const settings = await readWebSettings(core, tenantId);
  const stateOf = (backend: { name: string } | Missing): WebSettingsView['tools']['web_search'] =>
    'missing' in backend ? { through: null, ...backend } : { through: backend.name, missing: null };
  return {
    search: settings.search,
    reader: settings.reader,
    searxng_url: settings.searxngUrl,
    firecrawl_url: settings.firecrawl?.url ?? null,
    has_firecrawl_key: Boolean(settings.firecrawl?.key),
    search_model: settings.searchModel,
    from_environment: Object.keys(fromEnvironment(core.config)),
    tools: {
      web_search: stateOf(await searcherOf(core, tenantId, settings)),
      scrape_url: stateOf(readerOf(core, tenantId, settings)),
    },
  };
}

export const webTestSchema = z
  .object({ query: querySchema.optional(), url: pageUrlSchema.optional() })
  .refine(({ query, url }) => !query !== !url, 'Give a query or a url.');

export interface WebTest {
  ok: boolean;
  /** Why it failed, or what went less than well. */
  message: string | null;
  results: Pick<Hit, 'title' | 'url'>[];
}

/** One real search or reading with the saved settings, as a tool would make it. */
export async function testWeb(
  core: Core,
  tenantId: string,
  { query = '', url }: z.infer<typeof webTestSchema>,
  signal: AbortSignal,
): Promise<WebTest> {
  const settings = await readWebSettings(core, tenantId);
  try {
    if (url) {
      const page = await present(readerOf(core, tenantId, settings)).run(url, signal);
      const results = [{ title: page.title, url: page.url }];
      return { ok: true, message: page.warning ?? null, results };
    }
    const found = await present(await searcherOf(core, tenantId, settings)).run({ query }, signal);
    return { ok: true, message: found.warning ?? null, results: found.results };
  } catch (error) {
    if (!isToolError(error)) throw error;
    return { ok: false, message: error.message, results: [] };
  }
}

function present<Input, Output>(backend: Backend<Input, Output> | Missing): Backend<Input, Output> {
  if ('missing' in backend) throw new ToolError(backend.missing);
  return backend;
}
