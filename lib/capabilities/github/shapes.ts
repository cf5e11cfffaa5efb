import { z } from 'zod';

const text = z.string().optional();
const count = z.number().optional();
const names = z.array(z.string()).optional();

export const issueSchema = z.object({
  repo: z.string(),
  number: z.number(),
  title: z.string(),
  state: z.enum(['open', 'closed', 'draft', 'merged']),
  pull_request: z.literal(true).optional(),
  author: text,
  labels: names,
  assignees: names,
  milestone: text,
  comments: count,
  updated: text,
  url: z.string(),
  body: text,
  /** The rest is for pull requests. */
  head: text,
  base: text,
  head_sha: text,
  reviewers: names,
  mergeable: text,
  additions: count,
  deletions: count,
});
export type Issue = z.infer<typeof issueSchema>;

/** A comment or a review. */
export const commentSchema = z.object({
  id: z.number(),
  author: text,
  at: text,
  verdict: text,
  path: text,
  line: count,
  in_reply_to: count,
  body: z.string(),
  url: z.string(),
});
export type Comment = z.infer<typeof commentSchema>;

export const changedFileSchema = z.object({
  path: z.string(),
  status: z.string(),
  was: text,
  additions: z.number(),
  deletions: z.number(),
  patch: text,
  /** Why the patch is cut or missing. */
  note: text,
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const commitSchema = z.object({
  sha: z.string(),
  message: z.string(),
  author: text,
  author_email: text,
  at: text,
  url: z.string(),
});
export type Commit = z.infer<typeof commitSchema>;

/** A check, a commit status, a workflow run or a job. */
export const checkSchema = z.object({
  id: count,
  name: z.string(),
  /** Its conclusion, or its status until it has one. */
  state: z.string(),
  detail: text,
  url: text,
});
export type Check = z.infer<typeof checkSchema>;

export const repoSchema = z.object({
  repo: z.string(),
  description: text,
  visibility: z.string(),
  language: text,
  stars: count,
  archived: z.literal(true).optional(),
  url: z.string(),
});
export type RepoSummary = z.infer<typeof repoSchema>;

export const releaseSchema = z.object({
  id: z.number(),
  tag: z.string(),
  name: text,
  state: z.enum(['draft', 'prerelease', 'published']),
  at: text,
  url: z.string(),
  body: text,
  assets: names,
});
export type Release = z.infer<typeof releaseSchema>;

export type Outcome = 'passed' | 'failed' | 'pending' | 'other';

export function outcomeOf({ state }: Check): Outcome {
  if (state === 'success') return 'passed';
  if (/^(neutral|skipped|stale)$/.test(state)) return 'other';
  return /^(queued|in_progress|pending|waiting|requested)$/.test(state) ? 'pending' : 'failed';
}

/** Such as "1 failed, 4 passed". */
export function tally(checks: Check[]): string {
  const counts = (['failed', 'pending', 'passed', 'other'] as const).flatMap((outcome) => {
    const { length } = checks.filter((check) => outcomeOf(check) === outcome);
    return length > 0 ? `${length} ${outcome === 'other' ? 'skipped' : outcome}` : [];
  });
  return counts.join(', ') || 'None';
}
