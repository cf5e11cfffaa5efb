'use client';

import { AlarmClock, Hand, LifeBuoy, Mail, MailOpen, Plug, Workflow, X } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { api, type ApiOptions, useAction } from '@/components/api';
import { SnoozeMenu } from '@/components/reminders/snooze-menu';
import { useShell } from '@/components/shell/shell-context';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import type { InboxItem } from '@/lib/capabilities/inbox/notification';

const looks = {
  reminder: { Icon: AlarmClock, name: 'Reminder' },
  approval: { Icon: Hand, name: 'Approval' },
  workflow: { Icon: Workflow, name: 'Workflow' },
  ticket: { Icon: LifeBuoy, name: 'Support' },
  tool: { Icon: Plug, name: 'Changed tools' },
};

export function InboxRow({ item }: { item: InboxItem }): ReactNode {
  const { inbox } = useShell();
  const { run } = useAction();
  const { title, read } = item;
  const { Icon, name } = looks[item.kind];
  const isReminder = item.kind === 'reminder';

  async function change(options: ApiOptions): Promise<void> {
    await run(() => api(`/v1/inbox/${item.id}`, options), { refresh: false });
    inbox.refresh();
  }
  const mark = (isRead: boolean): Promise<void> =>
    change({ method: 'PATCH', body: { read: isRead } });

  return (
    <li className="flex items-start gap-3 py-3 pr-2 pl-3.5">
      <span
        className={cn(
          'grid size-8 shrink-0 place-items-center rounded-lg',
          read ? 'bg-muted text-muted-foreground' : 'bg-primary-soft text-primary',
        )}
      >
        <Icon className="size-4" />
      </span>
      <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
        <p className={cn(!read && 'font-semibold')}>
          {isReminder ? (
            title
          ) : (
            <Link
              href={item.href}
              prefetch={false}
              className="underline decoration-input underline-offset-4 hover:decoration-current"
              onClick={() => mark(true)}
            >
              {title}
            </Link>
          )}
        </p>
        {item.body && <Body text={item.body} />}
        <p className="text-xs text-muted-foreground">
          {!read && <span className="font-medium text-primary">New · </span>}
          {name} · <Time value={item.created_at} />
        </p>
      </div>
      <div className="flex">
        {isReminder && item.subject_id && <SnoozeMenu id={item.subject_id} title={title} />}
        <IconButton
          label={`Mark as ${read ? 'unread' : 'read'}: ${title}`}
          title={`Mark as ${read ? 'unread' : 'read'}`}
          onClick={() => mark(!read)}
        >
          {read ? <Mail /> : <MailOpen />}
        </IconButton>
        <IconButton
          label={`Dismiss ${title}`}
          title="Dismiss"
          onClick={() => change({ method: 'DELETE' })}
        >
          <X />
        </IconButton>
      </div>
    </li>
  );
}

function Body({ text }: { text: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const isLong = text.length > 300 || text.split('\n').length > 4;
  return (
    <div className="text-[13px] text-muted-foreground">
      <p className={cn('whitespace-pre-line', isLong && !isOpen && 'line-clamp-3')}>{text}</p>
      {isLong && (
        <button
          type="button"
          aria-expanded={isOpen}
          className="rounded underline"
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
