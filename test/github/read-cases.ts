import { expect } from 'vitest';
import { type Case, some } from '../acts';
import type { Shop } from './site';

const repo = 'ada/shop';

type Row = [tool: string, input: object, sends: string, gives: object, more?: Partial<Case>];

export function casesOf(rows: Row[]): Case[] {
  return rows.map(([tool, input, sends, gives, more]) => ({
    call: [`github_${tool}`, input],
    sends,
    gives,
    ...more,
  }));
}

export function readCases({ issue, pull, first, lineComment }: Shop): Case[] {
  const ours = { ours: true } as const;
  const patch = expect.stringContaining('+export const batch');
  return casesOf([
    ['list_repos', {}, 'repos/list-for-authenticated-user', { repos: some({ repo }) }],
    ['get_repo', { repo }, 'repos/get', { default_branch: 'main', visibility: 'public' }],
    ['get_user', { login: '@grace' }, 'users/get-by-username', { email: 'grace@example.com' }],
    [
      'search_issues',
      { query: 'is:issue checkout' },
      'search/issues-and-pull-requests',
      { issues: [issue] },
    ],
    [
      'search_code',
      { query: `lookup repo:${repo}` },
      'search/code',
      { code: some({ path: 'src/cart.ts' }) },
    ],
    ['search_repos', { query: 'shop' }, 'search/repos', { total: 1, repos: [{ repo }] }],
    [
      'search_commits',
      { query: `old.txt repo:${repo}` },
      'search/commits',
      { commits: [{ repo }] },
    ],
    ['search_users', { query: 'grace' }, 'search/users', { users: [{ login: 'grace' }] }],
    ['get_file', { repo }, 'repos/get-content', { entries: expect.arrayContaining(['src/']) }],
    [
      'get_file',
      { repo, path: 'src/cart.ts', from_line: 2 },
      'repos/get-content',
      { lines: '2-2 of 2', content: 'const tax = lookup();' },
    ],
    ['find_files', { repo, contains: 'CART' }, 'git/get-tree', { paths: ['src/cart.ts'] }],
    ['download_file', { repo, path: 'README.md' }, 'repos/get-content', { path: 'README.md' }],
    [
      'list_issues',
      { repo, since: '2020-01-01' },
      'issues/list-for-repo',
      { issues: [{ ...issue, labels: ['needs triage'] }] },
      { with: { since: '2020-01-01T00:00:00Z' } },
    ],
    ['get_issue', issue, 'issues/get', { author: 'grace', body: 'With big carts' }],
    ['list_milestones', { repo }, 'issues/list-milestones', { milestones: [{ title: 'Spring' }] }],
    ['list_labels', { repo }, 'issues/list-labels-for-repo', { labels: some({ name: 'bug' }) }],
    ['list_comments', issue, 'issues/list-comments', { comments: some({ body: 'Seen it too' }) }],
    [
      'list_pull_requests',
      { repo, head: 'fix/tax' },
      'pulls/list',
      { issues: [{ number: pull.number, head: 'fix/tax' }] },
      { with: { head: 'ada:fix/tax' } },
    ],
    ['get_pull_request', pull, 'pulls/get', { head_sha: pull.head_sha, state: 'open' }],
    ['get_pull_diff', pull, 'pulls/list-files', { files: [{ path: 'fix/tax.ts', patch }] }, ours],
    ['list_pull_commits', pull, 'pulls/list-commits', { commits: some({ sha: pull.head_sha }) }],
    ['list_reviews', pull, 'pulls/list-reviews', { comments: [{ verdict: 'commented' }] }],
    [
      'list_review_comments',
      pull,
      'pulls/list-review-comments',
      { comments: [{ id: lineComment }] },
    ],
    ['list_branches', { repo }, 'repos/list-branches', { branches: some({ name: 'fix/tax' }) }],
    ['list_tags', { repo }, 'repos/list-tags', { tags: [{ name: 'v1' }] }],
    [
      'list_commits',
      { repo, path: 'src/cart.ts' },
      'repos/list-commits',
      { commits: [{ sha: first }] },
    ],
    ['get_commit', { repo, ref: first }, 'repos/get-commit', { files: [{ status: 'added' }] }],
    [
      'compare',
      { repo, base: 'main', head: 'fix/tax' },
      'repos/compare-commits-with-basehead',
      { ahead_by: 1, files: [{ patch }] },
    ],
    [
      'get_checks',
      { repo, ref: pull.head_sha },
      'checks/list-for-ref',
      {
        summary: '1 failed, 1 passed',
        checks: [{ detail: '1 test failed' }, { name: 'deploy/preview' }],
      },
    ],
    [
      'list_workflows',
      { repo },
      'actions/list-repo-workflows',
      { workflows: [{ name: 'CI' }] },
      ours,
    ],
    [
      'list_runs',
      { repo, workflow: 'ci.yml' },
      'actions/list-workflow-runs',
      { runs: [{ name: 'CI #12' }] },
      ours,
    ],
    [
      'list_runs',
      { repo, status: 'failure' },
      'actions/list-workflow-runs-for-repo',
      { total: 1 },
      ours,
    ],
    [
      'get_run',
      { repo, run_id: 70 },
      'actions/list-jobs-for-workflow-run',
      { jobs: [{ detail: 'Failed at: Test' }] },
      ours,
    ],
    [
      'get_job_log',
      { repo, job_id: 71, lines: 5 },
      'actions/download-job-logs-for-workflow-run',
      { lines: '2-6 of 43', log: expect.stringMatching(/^FAIL cart.test.ts\n##\[error]/) },
      ours,
    ],
    [
      'list_releases',
      { repo },
      'repos/list-releases',
      { releases: some({ tag: 'v2', state: 'draft' }) },
    ],
    ['get_release', { repo }, 'repos/get-latest-release', { tag: 'v1', body: 'Notes' }],
    ['get_release', { repo, tag: 'v1' }, 'repos/get-release-by-tag', { state: 'published' }],
    [
      'generate_release_notes',
      { repo, tag: 'v3' },
      'repos/generate-release-notes',
      { body: expect.any(String) },
    ],
    [
      'list_notifications',
      {},
      'activity/list-notifications-for-authenticated-user',
      { notifications: [{ thread_id: 5, repo, number: 2 }] },
      ours,
    ],
  ]);
}
