import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import type { Tool } from '@/lib/core/tools/tool';
import { cutText } from '@/lib/platform/text';
import { read, type Rest } from '../client';
import * as field from '../fields';
import { briefCommit, briefIssue, repoOf } from '../present';

interface Search<Item, Sort extends string> {
  /** The end of its name, and the key of its results. */
  kind: string;
  noun: string;
  description: string;
  rare?: true;
  sorts: readonly [Sort, ...Sort[]];
  ask: (
    rest: Rest,
    query: { q: string; sort: Sort | undefined; page: number | undefined; per_page: number },
  ) => Promise<{
    data: { total_count: number; incomplete_results: boolean; items: Item[] };
    headers: Record<string, unknown>;
  }>;
  present: (item: Item) => object;
}

function searchTool<Item, const Sort extends string>(search: Search<Item, Sort>): Tool {
  return read({
    name: `github_search_${search.kind}`,
    description: search.description,
    rare: search.rare,
    input: z.object({
      query: z.string().trim().min(1).max(1000),
      sort: optional(z.enum(search.sorts)),
      page: field.page,
    }),
    summarize: ({ query }) => `Search GitHub's ${search.noun} for “${query}”`,
    async run({ query, sort, page }, github) {
      const { data, more } = await github.list((rest) =>
        search.ask(rest, { q: query, sort, page, per_page: 20 }),
      );
      return {
        total: data.total_count,
        incomplete: data.incomplete_results || undefined,
        [search.kind]: data.items.map(search.present),
        ...more,
      };
    },
  });
}

export const searchTools = [
  searchTool({
    kind: 'issues',
    noun: 'issues',
    description: 'Search issues or pull requests. Give is:issue or is:pr, and repo: or org:.',
    sorts: ['created', 'updated', 'comments', 'reactions'],
    ask: (rest, query) => rest.search.issuesAndPullRequests(query),
    present: (item) => briefIssue(item.repository_url.split('/').slice(-2).join('/'), item),
  }),
  searchTool({
    kind: 'code',
    noun: 'code',
    description: 'Search code on default branches. Takes repo:, org:, path:, language:.',
    sorts: ['indexed'],
    ask: (rest, query) => rest.search.code({ ...query, mediaType: { format: 'text-match' } }),
    present: ({ repository, path, text_matches }) => ({
      repo: repository.full_name,
      path,
      matches: text_matches?.slice(0, 2).map(({ fragment = '' }) => cutText(fragment, 300)),
    }),
  }),
  searchTool({
    kind: 'repos',
    noun: 'repositories',
    description: 'Search repositories. Takes org:, user:, topic:, language:, in:name.',
    sorts: ['stars', 'updated'],
    ask: (rest, query) => rest.search.repos(query),
    present: repoOf,
  }),
  searchTool({
    kind: 'commits',
    noun: 'commits',
    description: 'Search commit messages on default branches. Takes repo:, author:, author-date:.',
    rare: true,
    sorts: ['author-date', 'committer-date'],
    ask: (rest, query) => rest.search.commits(query),
    present: (item) => ({ repo: item.repository.full_name, ...briefCommit(item) }),
  }),
  searchTool({
    kind: 'users',
    noun: 'people',
    description: "Find a person's login by their name or public email address.",
    rare: true,
    sorts: ['followers', 'joined'],
    ask: (rest, query) => rest.search.users(query),
    present: ({ login, type, html_url }) => ({ login, type, url: html_url }),
  }),
];
