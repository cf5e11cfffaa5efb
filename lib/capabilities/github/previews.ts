import type { Preview } from '@/lib/core/journal/events';
import { rows } from '../acts/toolkit';
import type { Github } from './client';
import { issueName, nameOf, type Repo } from './fields';
import { issueOf } from './present';
import type { Issue } from './shapes';

type Rows = Parameters<typeof rows>[0];

export function change(heading: Rows, more: Pick<Preview, 'body' | 'diff'> = {}): Preview {
  return { kind: 'change', rows: rows(heading), ...more };
}

/** Text that people will read. GitHub notifies whoever it names with an @, so the card lists them. */
export function writing(heading: Rows, body: string | undefined): Preview {
  return { kind: 'message', rows: rows({ ...heading, Mentions: mentionsIn(body) }), body };
}

export function mentionsIn(text = ''): string[] {
  return [...new Set(text.match(/(?<![\w`/])@[a-z\d][\w-]*(\/[\w-]+)?/gi))];
}

/** The repository, and whether the whole world can read it. */
export async function describeRepo(
  github: Github,
  repo: Repo,
): Promise<{ Repository: string; defaultBranch: string }> {
  const found = await github.read((rest) => rest.repos.get({ ...repo }));
  const visibility = found.visibility ?? (found.private ? 'private' : 'public');
  return { Repository: `${found.full_name} (${visibility})`, defaultBranch: found.default_branch };
}

export async function readIssue(
  github: Github,
  { repo, number }: { repo: Repo; number: number },
): Promise<Issue> {
  const raw = await github.read((rest) => rest.issues.get({ ...repo, issue_number: number }));
  return issueOf(repo, raw);
}

/** An issue or pull request, with the rows that say which it is. */
export async function lookAtIssue(
  github: Github,
  input: { repo: Repo; number: number },
): Promise<{ issue: Issue; heading: Rows }> {
  const [issue, { Repository }] = await Promise.all([
    readIssue(github, input),
    describeRepo(github, input.repo),
  ]);
  const kind = issue.pull_request ? 'Pull request' : 'Issue';
  return { issue, heading: { Repository, [kind]: `#${issue.number} ${issue.title}` } };
}

/** Makes a summary such as "List the branches of acme/shop". */
export function about(lead: string): (input: { repo: Repo; number?: number }) => string {
  return ({ repo, number }) => `${lead} ${number ? issueName({ repo, number }) : nameOf(repo)}`;
}
