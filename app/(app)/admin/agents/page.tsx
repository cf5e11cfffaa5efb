import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ListPage } from '@/components/agents/list/definition-list';
import { agentDetails } from '@/components/agents/list/details';
import { listDefinitions } from '@/lib/core/definitions/read';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Agents' };

export default async function AgentsPage(): Promise<ReactNode> {
  const { runtime, actor } = await requirePage('admin');
  const [list, { entries }] = await Promise.all([
    listDefinitions(runtime, actor, 'agent'),
    runtime.agents.inventory(actor.tenantId),
  ]);
  return (
    <ListPage
      kind="agent"
      description="The assistants that users pick from in chat, each with its own instructions and tools."
      list={list}
      details={new Map(entries.map(({ id, value }) => [id, agentDetails(value)]))}
    />
  );
}
