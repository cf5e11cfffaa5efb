import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PolicyEditor } from '@/components/policy/policy-editor';
import { Page, PageHeader } from '@/components/ui/page';
import { readPolicy } from '@/lib/core/policy/store';
import { toolCatalog } from '@/lib/core/tools/catalog';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Policy' };

export default async function PolicyPage(): Promise<ReactNode> {
  const { runtime, actor } = await requirePage('admin');
  const [policy, tools, agents, subagents] = await Promise.all([
    readPolicy(runtime, actor.tenantId),
    toolCatalog(runtime, actor),
    runtime.agents.list(actor.tenantId),
    runtime.subagents.list(actor.tenantId),
  ]);
  const categories = new Set(tools.flatMap(({ category }) => category ?? []));
  const names = {
    tools: tools.map(({ name, description }) => ({ value: name, hint: description })),
    categories: Array.from(categories, (value) => ({ value })),
    agents: [
      ...agents.map(({ id, name }) => ({ value: id, hint: name })),
      ...subagents.map(({ name }) => ({ value: name })),
    ],
  };
  return (
    <Page>
      <PageHeader
        title="Policy"
        description="Which calls run, which ask first, and which are denied."
      />
      <PolicyEditor key={policy.version} saved={policy} names={names} />
    </Page>
  );
}
