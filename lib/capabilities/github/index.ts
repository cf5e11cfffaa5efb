import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';
import { serviceCapability } from '../connections/service';
import { branchTools } from './tools/branches';
import { checkTools } from './tools/checks';
import { commentTools } from './tools/comments';
import { commitFiles } from './tools/commit';
import { fileTools } from './tools/files';
import { issueTools } from './tools/issues';
import { labelTools } from './tools/labels';
import { merge } from './tools/merge';
import { notificationTools } from './tools/notifications';
import { pullTools } from './tools/pulls';
import { releaseTools } from './tools/releases';
import { repoTools } from './tools/repos';
import { reviewTools } from './tools/reviews';
import { searchTools } from './tools/search';

export const githubTools = [
  ...repoTools,
  ...searchTools,
  ...fileTools,
  commitFiles,
  ...issueTools,
  ...labelTools,
  ...commentTools,
  ...pullTools,
  ...reviewTools,
  merge,
  ...branchTools,
  ...checkTools,
  ...releaseTools,
  ...notificationTools,
];

export function createGithub(platform: Platform): Capability {
  return serviceCapability(platform, 'github', githubTools);
}
