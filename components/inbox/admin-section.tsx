import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card, CardBody, CardHeader } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { listMailFailures, type MailFailure } from '@/lib/capabilities/inbox/mail/admin';
import { readMailSettings } from '@/lib/capabilities/inbox/mail/settings';
import type { Actor } from '@/lib/platform/auth/actor';
import type { Runtime } from '@/lib/runtime';
import { SmtpActions, SmtpForm } from './smtp-form';

const statuses = { retrying: 'Will be tried again', failed: 'Failed', unknown: 'May have arrived' };

export async function InboxAdminSection({
  runtime,
  actor,
}: {
  runtime: Runtime;
  actor: Actor;
}): Promise<ReactNode> {
  const [{ smtp, from_environment: isFixed }, failures] = await Promise.all([
    readMailSettings(runtime, actor.tenantId),
    listMailFailures(runtime.db, actor.tenantId, 10),
  ]);
  return (
    <Card id="mail" role="region" aria-label="Mail">
      <CardHeader
        title={
          <>
            Mail <Badge tone={smtp ? 'success' : 'neutral'}>{smtp ? 'On' : 'Not set up'}</Badge>
          </>
        }
        description="With an SMTP server, users can have reminders, waiting approvals, workflow results and ticket answers mailed to them."
        actions={smtp && <SmtpActions canTurnOff={!isFixed} />}
      />
      <CardBody className="space-y-4">
        {smtp && !runtime.config.urlIsSet && (
          <Notice tone="info">
            Links in mails lead to {runtime.config.url}. Set DOCKET_URL to the address that people
            use.
          </Notice>
        )}
        {smtp && isFixed ? (
          <p className="wrap-anywhere">
            Sent from {smtp.from} through {smtp.host}:{smtp.port}. The DOCKET_SMTP_* variables set
            this, so change it there.
          </p>
        ) : (
          <SmtpForm key={JSON.stringify(smtp)} smtp={smtp} />
        )}
      </CardBody>
      {failures.length > 0 && <Failures failures={failures} />}
    </Card>
  );
}

function Failures({ failures }: { failures: MailFailure[] }): ReactNode {
  return (
    <div className="border-t">
      <h3 className="px-4 pt-3 text-[13px] font-semibold">The latest mails that did not go out</h3>
      <ul className="divide-y">
        {failures.map(({ id, kind, to, status, error, created_at: createdAt }) => (
          <li key={id} className="space-y-0.5 px-4 py-2.5 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2">
              <Badge tone={status === 'failed' ? 'danger' : 'neutral'}>{statuses[status]}</Badge>
              {to}
              <span className="text-xs text-muted-foreground">
                {kind} · <Time value={createdAt} />
              </span>
            </p>
            <p className="text-[13px] text-muted-foreground">{error}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
