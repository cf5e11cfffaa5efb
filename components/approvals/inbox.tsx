'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { api, isApiError } from '@/components/api';
import { chatPage } from '@/components/shell/chat-paths';
import { useShell } from '@/components/shell/shell-context';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { PendingApproval } from '@/lib/core/turns/list-approvals';
import type { Page } from '@/lib/platform/http/pagination';
import { ApprovalGroup } from './approval-group';

async function deny({ id }: PendingApproval): Promise<void> {
  try {
    await api(`/v1/approvals/${id}`, { body: { decision: 'deny' } });
  } catch (failure) {
    if (!isApiError(failure) || failure.status !== 409) throw failure;
    throw new Error('One of these was already decided, or expired. The others are denied.', {
      cause: failure,
    });
  }
}

export function WaitingApprovals({ page }: { page: Page<PendingApproval> }): ReactNode {
  const { reload } = useShell();
  const turns = [...Map.groupBy(page.data, (item) => item.turn_id).values()];
  return (
    <>
      {turns.map((approvals) => {
        const [first] = approvals;
        if (!first) return null;
        return (
          <article key={first.turn_id} className="space-y-2">
            <header className="flex items-baseline gap-3">
              <h2 className="min-w-0 flex-1 truncate font-semibold">
                <Link
                  href={chatPage(first.session_id)}
                  className="underline decoration-input underline-offset-4 hover:decoration-current"
                >
                  {first.title}
                </Link>
              </h2>
              <Time value={first.created_at} className="shrink-0 text-xs text-muted-foreground" />
              {approvals.length > 1 && (
                <ConfirmDialog
                  title={`Deny all ${approvals.length} actions?`}
                  description="None of them will run, and the assistant is told so."
                  confirmLabel="Deny all"
                  refresh={false}
                  onConfirm={() => Promise.all(approvals.map(deny)).finally(reload)}
                  trigger={<Button size="sm">Deny all</Button>}
                />
              )}
            </header>
            <ApprovalGroup
              approvals={approvals}
              label={`Approvals in ${first.title}`}
              onDecided={reload}
            />
          </article>
        );
      })}
      {page.next_cursor && <Notice>More are waiting. They appear as you decide these.</Notice>}
    </>
  );
}
