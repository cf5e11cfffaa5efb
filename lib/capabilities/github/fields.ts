import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';

// The client escapes each value that it puts in a path, but a URL resolves `.` and `..` all the same.
const isStep = (part: string): boolean => part === '' || part === '.' || part === '..';
const staysInPlace = (value: string): boolean => !value.split('/').some(isStep);

export interface Repo {
  owner: string;
  repo: string;
}

export function nameOf({ owner, repo }: Repo): string {
  return `${owner}/${repo}`;
}

/** Such as `acme/shop#12`. */
export function issueName({ repo, number }: { repo: Repo; number: number }): string {
  return `${nameOf(repo)}#${number}`;
}

export const repo = z
  .string()
  .refine(
    (given) => /^[\w.-]{1,100}\/[\w.-]{1,100}$/.test(given) && staysInPlace(given),
    'Not a repository such as acme/shop',
  )
  .transform((given): Repo => {
    const [owner = '', repo = ''] = given.split('/');
    return { owner, repo };
  })
  .describe('owner/name');

export const path = z
  .string()
  .max(1000)
  .refine(
    (given) => staysInPlace(given) && !/[\0-\x1f\\]/.test(given),
    'Not a path such as src/index.ts, with no . or .. in it',
  );

const refName = z.string().max(255);
const isRef = (given: string): boolean =>
  staysInPlace(given) && !/[\0- \x7f~^:?*[\\]|\.\.|@\{/.test(given);

export const ref = refName.refine(isRef, 'Not the name of a branch, tag or commit');
/** A branch, which for a fork is `owner:branch`. */
export const head = refName.refine(
  (given) => isRef(given.replace(/^[\w-]+:/, '')),
  'Not a branch, or owner:branch',
);
export const sha = z.string().regex(/^[\da-f]{7,64}$/, 'Not a commit hash');
export const label = z.string().trim().max(50).refine(staysInPlace, 'Not the name of a label');
export const login = z
  .string()
  .refine((given) => /^@?[\w-]{1,60}(\[bot\])?$/.test(given), 'Not a GitHub login')
  .transform((given) => given.replace(/^@/, ''));

export const id = z.int().positive();
export const title = z.string().trim().min(1).max(256);
export const body = z.string().max(60_000);
export const since = optional(z.iso.date()).describe('YYYY-MM-DD');
export const state = optional(z.enum(['open', 'closed', 'all']));
export const page = optional(z.int().min(1).max(10_000));

export const inRepo = z.object({ repo });
export const pagedInRepo = inRepo.extend({ page });
export const oneIssue = inRepo.extend({ number: id });
export const pagedInIssue = oneIssue.extend({ page });

export const perPage = 30;

export function midnight(date: string | undefined): string | undefined {
  return date && `${date}T00:00:00Z`;
}
