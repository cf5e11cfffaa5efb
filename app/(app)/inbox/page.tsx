import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { InboxView } from '@/components/inbox/inbox-view';
import { Page } from '@/components/ui/page';
import { inboxQuerySchema, listInbox } from '@/lib/capabilities/inbox/read';
import { listApprovals } from '@/lib/core/turns/list-approvals';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Inbox' };

export default async function InboxPage(): Promise<ReactNode> {
  const { runtime, actor } = await requirePage();
  const firstPage = inboxQuerySchema.parse({});
  const [approvals, items] = await Promise.all([
    listApprovals(runtime.db, actor, firstPage),
    listInbox(runtime.db, actor, firstPage),
  ]);
  return (
    <Page className="max-w-3xl">
      <InboxView initial={{ approvals, items }} />
    </Page>
  );
}
