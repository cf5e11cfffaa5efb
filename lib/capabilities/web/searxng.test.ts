import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startSite } from '@/test/web-site';
import { searchSearxng } from './searxng';

const program = '/usr/bin/searx-run';

/** Debian's searx, whose only engine is the given loopback server. */
async function startSearx(engine: string): Promise<string> {
  const vacated = await startSite();
  vacated.close();
  const shared = '/usr/share/python3-searx';
  const settings = {
    general: { debug: false, instance_name: 'test' },
    brand: { git_url: '', git_branch: '', issue_url: '', docs_url: '' },
    search: {
      safe_search: 0,
      autocomplete: '',
      default_lang: 'en',
      ban_time_on_fail: 0,
      max_ban_time_on_fail: 0,
    },
    server: {
      port: Number(new URL(vacated.url).port),
      bind_address: '127.0.0.1',
      secret_key: 'for-this-test-only',
      base_url: false,
      image_proxy: false,
    },
    ui: {
      static_path: `${shared}/static`,
      templates_path: `${shared}/templates`,
      default_theme: 'oscar',
    },
    outgoing: { request_timeout: 20, useragent_suffix: '' },
    locales: { en: 'English' },
    doi_resolvers: { local: engine },
    default_doi_resolver: 'local',
    engines: [
      {
        name: 'loopback',
        shortcut: 'lo',
        engine: 'json_engine',
        categories: 'general',
        enable_http: true,
        search_url: `${engine}/find?q={query}`,
        results_query: 'hits',
        url_query: 'link',
        title_query: 'name',
        content_query: 'text',
      },
    ],
  };
  const folder = mkdtempSync(path.join(tmpdir(), 'docket-searx-'));
  const file = path.join(folder, 'settings.yml');
  writeFileSync(file, JSON.stringify(settings));
  const env = { NODE_ENV: 'test', SEARX_SETTINGS_PATH: file } as const;
  const searx = spawn(program, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(searx, 'exit');
  let log = '';
  searx.stderr.on('data', (chunk) => (log += chunk));
  onTestFinished(async () => {
    searx.kill();
    await exited;
    rmSync(folder, { recursive: true });
  });
  const isUp = () => fetch(`${vacated.url}/robots.txt`).catch(() => expect.fail(log));
  await vi.waitFor(isUp, { timeout: 45_000, interval: 100 });
  return vacated.url;
}

test.runIf(existsSync(program))("searches through Debian's searx", async () => {
  const engine = await startSite();
  onTestFinished(engine.close);
  const link = `${engine.url}/velos`;
  engine.routes['/find'] = { body: { hits: [{ link, name: 'Vélos', text: 'Since 1817.' }] } };
  const searx = await startSearx(engine.url);
  const search = (query: string) =>
    searchSearxng(`${searx}/search`, { query }, new AbortController().signal);

  expect(await search('vélo & 自転車')).toEqual({
    results: [{ title: 'Vélos', url: link, snippet: 'Since 1817.' }],
  });
  await search('!!g :fr <3 !lo bicycle');
  const asked = engine.requests.map(({ url }) => url.searchParams.get('q'));
  expect(asked).toEqual(['vélo & 自転車', 'g fr 3 lo bicycle']);

  engine.routes['/find'] = { body: { hits: [] } };
  expect(await search('nothing')).toEqual({ results: [] });
  engine.routes['/find'] = { status: 500 };
  await expect(search('broken')).rejects.toThrow(/engines did not answer: loopback \(/);
});
