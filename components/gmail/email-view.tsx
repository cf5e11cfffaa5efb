import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Time } from '@/components/ui/time';
import type { Email } from '@/lib/capabilities/gmail/shapes';

/** Gmail's own labels are in capitals, and say little to a reader. */
function ownLabels({ labels = [] }: Email): string[] {
  return labels.filter((label) => !/^[A-Z_]+$/.test(label));
}

export function subjectOf({ subject }: Email): string {
  return subject || '(no subject)';
}

/** Who it is with: the recipients of what the user wrote, and otherwise the sender. */
function correspondentOf({ from, to, labels = [], draft_id }: Email): string {
  const isOutgoing = draft_id !== undefined || labels.includes('SENT');
  return (isOutgoing && to ? `To ${to.join(', ')}` : from) ?? '';
}

/** Two lines in a list. */
export function EmailLine({ email }: { email: Email }): ReactNode {
  const isUnread = email.labels?.includes('UNREAD');
  return (
    <li className="px-3.5 py-2">
      <div className="flex items-center gap-2">
        <span className={cn('min-w-0 truncate', isUnread ? 'font-semibold' : 'font-medium')}>
          {isUnread && <span className="sr-only">Unread: </span>}
          {subjectOf(email)}
        </span>
        {email.message_count !== undefined && email.message_count > 1 && (
          <Badge>{email.message_count}</Badge>
        )}
        {email.attachments && (
          <Paperclip aria-label="Has attachments" className="size-3.5 shrink-0" />
        )}
        <Time
          value={email.date}
          format="date"
          className="ml-auto shrink-0 text-xs text-muted-foreground"
        />
      </div>
      <p className="truncate text-[13px] text-muted-foreground">
        <span className="text-foreground">{correspondentOf(email)}</span> {email.snippet}
      </p>
    </li>
  );
}

/** People, text and files. Mail is always shown as plain text, so nothing in it loads or runs. */
export function EmailDetails({ email }: { email: Email }): ReactNode {
  const people = Object.entries({
    From: email.from,
    'Reply to': email.reply_to?.join(', '),
    To: email.to?.join(', '),
    Cc: email.cc?.join(', '),
    Bcc: email.bcc?.join(', '),
  }).filter(([, value]) => value);
  const text = email.body ?? email.snippet;
  const labels = ownLabels(email);
  return (
    <div className="space-y-2.5 px-3.5 pb-3">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 text-[13px] *:odd:text-muted-foreground">
        {people.flatMap(([label, value]) => [
          <dt key={label}>{label}</dt>,
          <dd key={`${label} value`} className="wrap-anywhere">
            {value}
          </dd>,
        ])}
        <dt>Date</dt>
        <dd>
          <Time value={email.date} />
        </dd>
      </dl>
      {text && (
        <p
          dir="auto"
          tabIndex={0}
          className="max-h-64 overflow-y-auto wrap-anywhere whitespace-pre-wrap"
        >
          {text}
          {email.next_offset !== undefined && '…'}
        </p>
      )}
      {(email.attachments ?? labels).length > 0 && (
        <div className="flex flex-wrap gap-1.5">
          {email.attachments?.map(({ name, size }, index) => (
            <Badge key={`${index} ${name}`} className="max-w-full">
              <Paperclip className="shrink-0" />
              <span className="truncate">{name}</span> {size}
            </Badge>
          ))}
          {labels.map((label) => (
            <Badge key={label} tone="info" className="max-w-full">
              <span className="truncate">{label}</span>
            </Badge>
          ))}
        </div>
      )}
    </div>
  );
}
