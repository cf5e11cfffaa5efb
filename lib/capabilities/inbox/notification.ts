export const kinds = ['reminder', 'approval', 'workflow', 'ticket', 'tool'] as const;
export type Kind = (typeof kinds)[number];

export const inboxQueue = 'inbox';

export const inboxLimits = {
  title: 300,
  body: 4000,
  /** A user's newest notifications. Older ones are removed. */
  kept: 1000,
};

export interface InboxItem {
  id: string;
  kind: Kind;
  title: string;
  /** Plain text. */
  body: string;
  href: string;
  /** The reminder, approval or ticket that it is about. */
  subject_id: string | null;
  read: boolean;
  created_at: string;
}

export interface InboxStatus {
  /** Changes whenever the Inbox does. */
  version: string;
  at: string;
  approvals: number;
  unread: number;
  /** The newest of what is unread or undecided, newest first. */
  latest: InboxItem[];
}
