'use client';

import { type ReactNode, useState } from 'react';
import { api, useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/textarea';
import { useHydrated } from '@/components/ui/use-hydrated';
import { type Side, type Ticket, ticketLimits } from '@/lib/capabilities/tickets/ticket';

export function ReplyForm({ ticket, side }: { ticket: Ticket; side: Side }): ReactNode {
  const [text, setText] = useState('');
  const { run, pending, error } = useAction();
  const hydrated = useHydrated();
  const message = text.trim() || undefined;
  const isClosed = ticket.status === 'closed';
  const verb = side === 'support' ? 'Answer' : 'Reply';

  async function send(close: boolean): Promise<void> {
    const path = `/v1/${side === 'support' ? 'support-queue' : 'tickets'}/${ticket.id}`;
    const post = (): Promise<unknown> => api(path, { body: { message, close } });
    if (await run(post, { toastError: false })) setText('');
  }

  return (
    <fieldset disabled={!hydrated || pending} className="min-w-0 space-y-3">
      <Field
        label={`Your ${verb.toLowerCase()}`}
        hint={isClosed && 'This ticket is closed. A message opens it again.'}
        error={error}
      >
        <Textarea
          rows={4}
          maxLength={ticketLimits.message}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <div className="flex flex-wrap justify-end gap-2">
        {!isClosed && (
          <Button onClick={() => send(true)}>
            {message ? `${verb} and close` : 'Close ticket'}
          </Button>
        )}
        <Button variant="primary" disabled={!message} onClick={() => send(false)}>
          {verb}
        </Button>
      </div>
    </fieldset>
  );
}
