'use client';

import { Check, ChevronRight, CircleHelp, RefreshCw, X } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, useAction } from '@/components/api';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import type { ConnectionView } from '@/lib/capabilities/connections/present';
import { looks } from './looks';
import { TokenDialog } from './token-dialog';

const statuses: Record<ConnectionView['status'], [Tone, string]> = {
  not_connected: ['neutral', 'Not set up'],
  ok: ['success', 'Connected'],
  limited: ['warning', 'Limited'],
  expired: ['warning', 'Expired'],
};

interface ConnectionProps {
  connection: ConnectionView;
}

export function ConnectionCard({
  connection,
  isAdmin,
}: ConnectionProps & { isAdmin: boolean }): ReactNode {
  const { id, label, status, account, methods, problems, checked_at } = connection;
  const { Icon, offer } = looks[id];
  const [tone, state] = statuses[status];
  return (
    <Card id={id} role="region" aria-label={label} className="scroll-mt-4 target:border-primary">
      <div className="space-y-3 p-4">
        <div className="flex flex-wrap items-center gap-3">
          <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-muted">
            <Icon className="size-4.5 text-muted-foreground" />
          </span>
          <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
            <div className="flex items-center gap-2">
              <h2 className="font-semibold">{label}</h2>
              {(account || methods.length === 0) && <Badge tone={tone}>{state}</Badge>}
            </div>
            <p className="text-[13px] text-muted-foreground">
              {account ?? offer}
              {checked_at && (
                <>
                  {' · Last checked '}
                  <Time value={checked_at} />
                </>
              )}
            </p>
          </div>
          <Actions connection={connection} />
        </div>
        {problems.map((problem) => (
          <Notice key={problem} tone="warning">
            {problem}
          </Notice>
        ))}
        {methods.length === 0 && (
          <p className="text-[13px] text-muted-foreground">
            {label} needs an OAuth app before anyone can connect.{' '}
            {isAdmin ? (
              <Link href={`/admin/connections#${id}`} className="underline underline-offset-2">
                Set it up
              </Link>
            ) : (
              'Ask an admin to set it up.'
            )}
          </p>
        )}
      </div>
      {account && <Scopes connection={connection} />}
    </Card>
  );
}

function Actions({ connection }: ConnectionProps): ReactNode {
  const { id, label, status, methods } = connection;
  const signingIn = useAction();
  const checking = useAction();
  const path = `/v1/connections/${id}`;

  async function signIn(): Promise<void> {
    const begun = await api<{ authorization_url: string }>(`${path}/authorize`, { method: 'POST' });
    window.location.assign(begun.authorization_url);
  }

  async function disconnect(): Promise<void> {
    const { revoked } = await api<{ revoked: boolean }>(path, { method: 'DELETE' });
    if (revoked) toast.success(`Disconnected, and revoked at ${label}.`);
    else toast.info(`Docket has forgotten the token. To end it for good, revoke it at ${label}.`);
  }

  return (
    <div className="flex flex-wrap items-center gap-2">
      {status !== 'ok' && methods.includes('token') && <TokenDialog connection={connection} />}
      {status !== 'ok' && methods.includes('oauth') && (
        <Button
          size="sm"
          variant="primary"
          pending={signingIn.pending}
          onClick={() => signingIn.run(signIn, { refresh: false })}
        >
          {status === 'not_connected' ? 'Connect' : 'Reconnect'} {label}
        </Button>
      )}
      {(status === 'ok' || status === 'limited') && (
        <Button
          size="sm"
          variant="ghost"
          pending={checking.pending}
          onClick={() => checking.run(() => api(`${path}/check`, { method: 'POST' }))}
        >
          {!checking.pending && <RefreshCw />}
          Check
        </Button>
      )}
      {status !== 'not_connected' && (
        <ConfirmDialog
          title={`Disconnect ${label}?`}
          description="The assistant loses its tools at once, and workflows that need it stop working."
          confirmLabel="Disconnect"
          onConfirm={disconnect}
          trigger={
            <Button size="sm" variant="ghost">
              Disconnect
            </Button>
          }
        />
      )}
    </div>
  );
}

function Granted({ granted }: { granted: boolean | null }): ReactNode {
  const props = { role: 'img', 'aria-hidden': false };
  if (granted === null) return <CircleHelp {...props} aria-label="Not reported" />;
  return granted ? (
    <Check {...props} aria-label="Granted" className="text-primary" />
  ) : (
    <X {...props} aria-label="Not granted" className="text-danger" />
  );
}

function Scopes({ connection: { scopes, label } }: ConnectionProps): ReactNode {
  return (
    <details className="group border-t">
      <summary className="flex list-none items-center gap-1.5 px-4 py-2.5 text-[13px] font-medium -outline-offset-2 hover:bg-muted/60">
        <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
        What Docket may do
      </summary>
      <div className="space-y-2 border-t p-4 text-[13px]">
        {scopes.some(({ granted }) => granted === null) && (
          <p className="text-muted-foreground">{label} does not say what this token allows.</p>
        )}
        <ul className="grid gap-x-6 gap-y-1.5 md:grid-cols-2">
          {scopes.map(({ name, purpose, granted }) => (
            <li key={name} className="flex gap-2 [&>svg]:mt-0.5 [&>svg]:size-3.5 [&>svg]:shrink-0">
              <Granted granted={granted} />
              <span>
                {purpose}{' '}
                <code className="text-xs text-muted-foreground">{name.split('/').at(-1)}</code>
              </span>
            </li>
          ))}
        </ul>
      </div>
    </details>
  );
}
