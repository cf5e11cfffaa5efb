import { ToolError } from '@/lib/core/tools/tool';
import type { Github, Rest } from './client';
import { issueName, type Repo } from './fields';

export type Pull = Awaited<ReturnType<Rest['pulls']['get']>>['data'];

interface Named {
  repo: Repo;
  number: number;
}

export function readPull(github: Github, { repo, number }: Named): Promise<Pull> {
  return github.read((rest) => rest.pulls.get({ ...repo, pull_number: number }));
}

/** A pull request, with the rows that say which it is. Given `head_sha`, it must still be there. */
export async function lookAtPull(
  github: Github,
  input: Named & { head_sha?: string },
): Promise<{ raw: Pull; heading: Record<string, string> }> {
  const raw = await readPull(github, input);
  if (input.head_sha && !raw.head.sha.startsWith(input.head_sha)) {
    throw new ToolError(
      `The head of ${issueName(input)} is no longer ${input.head_sha}, so nothing was done. Read the pull request and its diff again.`,
    );
  }
  const { full_name, private: isPrivate } = raw.base.repo;
  const heading = {
    Repository: `${full_name} (${isPrivate ? 'private' : 'public'})`,
    'Pull request': `#${raw.number} ${raw.title}`,
  };
  return { raw, heading };
}
