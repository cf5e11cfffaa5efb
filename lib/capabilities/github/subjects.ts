import type { Github } from './client';
import { issueName, nameOf, type Repo } from './fields';

// What a tool expects to hear of its write, and what the trigger hears, in the same words.

/** `place` is an issue's or pull request's name, or the call that is about to create it. */
export function onIssue(action: string, place: string, detail = ''): string {
  return `issue.${action} ${place} ${detail}`;
}

export function inRepo(event: string, repo: string, detail: string | number = ''): string {
  return `${event} ${repo} ${detail}`;
}

export function changing(
  issue: { repo: Repo; number: number },
  action: string,
  details = [''],
): string[] {
  return details.map((detail) => onIssue(action, issueName(issue), detail));
}

/** GitHub reports what a new issue was born with as changes to it. */
export function creating({ context }: Github, action: string, details = ['']): string[] {
  return details.map((detail) => onIssue(action, context.callId, detail));
}

/** Giving an issue a label that does not exist makes one. */
export function makingLabels(repo: Repo, labels: string[] = []): string[] {
  return labels.map((label) => inRepo('label.created', nameOf(repo), label));
}

/** Without `before`, it stands for any push to that branch. */
export function pushing(repo: string, branch: string, before = ''): string {
  return inRepo('push', repo, `${branch} ${before}`);
}
