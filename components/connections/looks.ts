import { GitPullRequest, Hash, type LucideIcon, Mail } from 'lucide-react';
import type { ProviderId } from '@/lib/capabilities/connections/names';

interface Look {
  Icon: LucideIcon;
  offer: string;
  /** Where a user gets a token. */
  tokenHelp?: string;
}

export const looks: Record<ProviderId, Look> = {
  google: { Icon: Mail, offer: 'Gmail, Calendar and contacts' },
  slack: {
    Icon: Hash,
    offer: 'Channels, threads and direct messages, as you',
    tokenHelp:
      "Open your team's Docket app at api.slack.com/apps, install it to the workspace, and copy the User OAuth Token (xoxp-…) from OAuth & Permissions.",
  },
  github: {
    Icon: GitPullRequest,
    offer: 'Repositories, issues, pull requests and checks',
    tokenHelp:
      'Make a personal access token under Settings, Developer settings. A classic one needs repo, workflow and read:org. A fine-grained one works too, except for notifications.',
  },
};
