import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card, CardHeader } from '@/components/ui/card';
import { describeWeb } from '@/lib/capabilities/web/admin';
import type { Actor } from '@/lib/platform/auth/actor';
import { readAllowedHosts } from '@/lib/platform/net/allowed-hosts';
import { hostRuleExamples } from '@/lib/platform/net/host-rules';
import type { Runtime } from '@/lib/runtime';
import { AllowedHostsForm } from './allowed-hosts-form';
import { WebSettingsForm } from './settings-form';
import { WebTestForm } from './test-form';

export async function WebAdminSection({
  runtime,
  actor,
}: {
  runtime: Runtime;
  actor: Actor;
}): Promise<ReactNode> {
  const settings = await describeWeb(runtime, actor.tenantId);
  const hosts = await readAllowedHosts(runtime, actor.tenantId);
  return (
    <>
      <Card role="region" aria-label="The web">
        <CardHeader title="The web" description="Search, and reading pages and PDFs." />
        <ul className="divide-y border-b">
          {Object.entries(settings.tools).map(([name, { through, missing }]) => (
            <li key={name} className="flex items-start gap-3 px-4 py-2.5">
              <p className="min-w-0 flex-1 text-[13px] wrap-anywhere text-muted-foreground">
                <code className="mr-2 font-mono text-foreground">{name}</code>{' '}
                {missing ?? `Through ${through}.`}
              </p>
              <Badge tone={missing ? 'neutral' : 'success'}>{missing ? 'Off' : 'On'}</Badge>
            </li>
          ))}
        </ul>
        <WebSettingsForm saved={settings} />
        <WebTestForm />
      </Card>
      <Card>
        <CardHeader
          title="Private addresses"
          description="Members and models reach only the public internet, and what is listed here. It holds for pages that are read and for members’ MCP servers."
        />
        <AllowedHostsForm saved={hosts} examples={hostRuleExamples} />
      </Card>
    </>
  );
}
