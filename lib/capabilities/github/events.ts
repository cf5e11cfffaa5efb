import { z } from 'zod';
import type { JsonObject } from '@/lib/platform/json';
import { cutText } from '@/lib/platform/text';
import type { Sighting } from '../acts/echoes';
import { markersIn, unmarked } from './marker';
import { inRepo, onIssue, pushing } from './subjects';

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);

function part<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.infer<z.ZodObject<Shape>> | undefined> {
  return z.object(shape).optional().catch(undefined);
}

const account = part({ login: text, id: number });
const written = { id: number, body: text, html_url: text, user: account, updated_at: text };
const branch = part({ ref: text, sha: text, repo: part({ full_name: text }) });
const issue = part({
  ...written,
  number,
  title: text,
  state: text,
  merged: flag,
  labels: z
    .array(z.object({ name: z.string() }))
    .optional()
    .catch(undefined),
  head: branch,
  base: branch,
});
const commit = z.object({ id: text, message: text });
const outcome = { id: number, name: text, conclusion: text, html_url: text, head_sha: text };

/** What Docket reads of a delivery. Events differ, so every field may be missing or of another type. */
export const payloadSchema = z.object({
  action: text,
  sender: account,
  repository: part({ full_name: text }),
  issue,
  pull_request: issue,
  comment: part({ ...written, path: text, line: number }),
  review: part({ ...written, state: text, submitted_at: text }),
  release: part({ ...written, tag_name: text, name: text }),
  label: part({ name: text }),
  assignee: account,
  requested_reviewer: account,
  requested_team: part({ slug: text }),
  ref: text,
  before: text,
  after: text,
  created: flag,
  deleted: flag,
  compare: text,
  commits: z.array(commit).optional().catch(undefined),
  workflow: z
    .union([z.string(), z.object({ path: z.string() }).transform(({ path }) => path)])
    .optional()
    .catch(undefined),
  workflow_run: part({ ...outcome, event: text, head_branch: text }),
  workflow_job: part({ ...outcome, run_id: number }),
  check_run: part(outcome),
});
export type Payload = z.infer<typeof payloadSchema>;

const longestBody = 10_000;
const commitsShown = 20;

function issueSubjects(event: string, payload: Payload, repo: string): string[] {
  const { action = '', label, review } = payload;
  const item = payload.issue ?? payload.pull_request;
  const name = `${repo}#${item?.number}`;
  if (event === 'pull_request_review') {
    // Only the empty review around a reply. One with text or a verdict has a marker if it is ours.
    const isWrapper = !review?.body && review?.state === 'commented';
    return isWrapper || action === 'edited' ? [onIssue(`review_${action}`, name)] : [];
  }
  const detail = label?.name ?? (action.endsWith('assigned') ? payload.assignee?.login : '');
  const head = item?.head;
  const headRepo = head?.repo?.full_name ?? '';
  const causes: Partial<Record<string, string>> = {
    synchronize: pushing(headRepo, head?.ref ?? '', payload.before),
    closed: item?.merged ? undefined : inRepo('delete', headRepo, head?.ref),
    unlabeled: inRepo('label.deleted', repo, label?.name),
  };
  const places = [name, ...markersIn(item?.body).slice(-1)];
  return [
    ...places.flatMap((place) => [onIssue(action, place, detail), onIssue(action, place)]),
    ...[causes[action] ?? []].flat(),
  ];
}

function runSubjects(
  { action, workflow, workflow_run, workflow_job }: Payload,
  repo: string,
): string[] {
  const id = workflow_job?.run_id ?? workflow_run?.id;
  // How a run ends is news, even if Docket started it, unless Docket ended it.
  if (action === 'completed') {
    const isCancelled = (workflow_job ?? workflow_run)?.conclusion === 'cancelled';
    return isCancelled ? [inRepo('run.cancelled', repo, id)] : [];
  }
  const isDispatched = workflow_run?.event === 'workflow_dispatch';
  return [
    inRepo('run.started', repo, id),
    ...(isDispatched ? [inRepo('dispatch', repo, workflow)] : []),
  ];
}

function subjectsOf(event: string, payload: Payload, repo: string): string[] {
  const { action, before } = payload;
  const ref = payload.ref?.replace(/^refs\/(heads|tags)\//, '') ?? '';
  switch (event) {
    case 'issues':
    case 'pull_request':
    case 'pull_request_review':
      return issueSubjects(event, payload, repo);
    case 'push':
      if (payload.created) return [inRepo('create', repo, ref)];
      if (payload.deleted) return [inRepo('delete', repo, ref)];
      return [pushing(repo, ref, before), pushing(repo, ref)];
    case 'create':
    case 'delete':
      return [inRepo(event, repo, ref)];
    case 'release':
      return [inRepo(event, repo, payload.release?.tag_name)];
    case 'workflow_dispatch':
      return [inRepo('dispatch', repo, payload.workflow)];
    case 'workflow_run':
    case 'workflow_job':
      return runSubjects(payload, repo);
    default:
      return [inRepo(`${event}.${action}`, repo, payload.comment?.id ?? payload.label?.name)];
  }
}

/** The subjects here are those that the tools give as their `echoes`. */
export function sightingOf(event: string, payload: Payload): Sighting {
  const { action = '', sender, comment, review, release, issue, pull_request } = payload;
  const subjects = subjectsOf(event, payload, payload.repository?.full_name ?? '');
  // A marker stays in a text for good, but tells only who made it, not who changes it later.
  const isMade = /^(opened|created|submitted)$/.test(action);
  const thing = comment ?? review ?? release ?? issue ?? pull_request;
  // GitHub may deliver late. These times are the event's own, except on what has been deleted.
  const stated = action === 'deleted' ? undefined : (review?.submitted_at ?? thing?.updated_at);
  const at = new Date(stated ?? Date.now());
  const isRun = event === 'workflow_run' || event === 'workflow_job';
  return {
    service: 'github',
    subjects,
    markers: isMade ? markersIn(thing?.body).slice(-1) : [],
    // A run's events are sent in the name of whoever first started it.
    accountId: isRun ? undefined : String(sender?.id),
    at: Number.isNaN(at.getTime()) ? new Date() : at,
  };
}

/** The few fields that a workflow needs, of the hundreds that GitHub sends. */
export function compact(event: string, payload: Payload): JsonObject {
  const { comment, review, release, commits } = payload;
  const item = payload.issue ?? payload.pull_request;
  const bodyOf = (body: string | undefined): string | undefined =>
    cutText(unmarked(body), longestBody) || undefined;
  return {
    event,
    action: payload.action,
    repo: payload.repository?.full_name,
    sender: payload.sender?.login,
    [payload.issue ? 'issue' : 'pull_request']: item && {
      number: item.number,
      title: item.title,
      state: item.merged ? 'merged' : item.state,
      author: item.user?.login,
      labels: item.labels?.map(({ name }) => name),
      head: item.head?.ref,
      head_sha: item.head?.sha,
      base: item.base?.ref,
      body: bodyOf(item.body),
      url: item.html_url,
    },
    comment: comment && {
      id: comment.id,
      path: comment.path,
      line: comment.line,
      body: bodyOf(comment.body),
      url: comment.html_url,
    },
    review: review && { verdict: review.state, body: bodyOf(review.body), url: review.html_url },
    release: release && {
      tag: release.tag_name,
      name: release.name,
      body: bodyOf(release.body),
      url: release.html_url,
    },
    label: payload.label?.name,
    assignee: payload.assignee?.login,
    reviewer: payload.requested_reviewer?.login ?? payload.requested_team?.slug,
    ref: payload.ref,
    before: payload.before,
    after: payload.after,
    compare: payload.compare,
    commits: commits?.slice(-commitsShown).map(({ id, message }) => ({
      sha: id,
      message: cutText(unmarked(message), 500),
    })),
    run: payload.workflow_run,
    job: payload.workflow_job ?? payload.check_run,
  };
}
