'use client';

import { Bell, CheckCheck, InboxIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useAction } from '@/components/api';
import { WaitingApprovals } from '@/components/approvals/inbox';
import { useShell } from '@/components/shell/shell-context';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page';
import { InboxRow } from './inbox-row';
import { type InboxLists, useInboxLists } from './use-inbox-lists';
import { usePermission } from './use-permission';

export function InboxView({ initial }: { initial: InboxLists }): ReactNode {
  const { approvals, items, error, showMore } = useInboxLists(initial);
  const { inbox } = useShell();
  const { permission, ask } = usePermission();
  const { run, pending } = useAction();

  async function markAllRead(): Promise<void> {
    await run(() => api('/v1/inbox/read', { body: {} }), { refresh: false });
    inbox.refresh();
  }

  return (
    <>
      <PageHeader
        title="Inbox"
        description="Approvals, reminders, workflow results and answers to your tickets."
        actions={
          permission === 'default' && (
            <Button size="sm" onClick={ask}>
              <Bell />
              Turn on notifications
            </Button>
          )
        }
      />
      {error && (
        <Notice role="status" title="This list may be out of date">
          {error} This page keeps trying.
        </Notice>
      )}
      {approvals.data.length + items.data.length === 0 && (
        <EmptyState
          icon={InboxIcon}
          title="Nothing waits for you"
          description="Requests for your approval appear here, and so do reminders. Try “Remind me to stretch in 20 minutes” in a chat."
        />
      )}
      <WaitingApprovals page={approvals} />
      {items.data.length > 0 && (
        <section aria-label="Updates" className="space-y-2">
          <div className="flex h-8 items-center justify-between">
            <h2 className="font-semibold">Updates</h2>
            {inbox.status.unread > 0 && (
              <Button variant="ghost" size="sm" pending={pending} onClick={markAllRead}>
                <CheckCheck />
                Mark all as read
              </Button>
            )}
          </div>
          <Card>
            <ul className="divide-y">
              {items.data.map((item) => (
                <InboxRow key={item.id} item={item} />
              ))}
            </ul>
          </Card>
          {items.next_cursor && (
            <Button className="w-full" onClick={showMore}>
              Show older
            </Button>
          )}
        </section>
      )}
    </>
  );
}
