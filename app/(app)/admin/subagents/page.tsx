import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ListPage } from '@/components/agents/list/definition-list';
import { subagentDetails } from '@/components/agents/list/details';
import { listDefinitions } from '@/lib/core/definitions/read';
import { reportSubagents } from '@/lib/core/subagents/report';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Subagents' };

export default async function SubagentsPage(): Promise<ReactNode> {
  const { runtime, actor } = await requirePage('admin');
  const [list, { subagents }] = await Promise.all([
    listDefinitions(runtime, actor, 'subagent'),
    reportSubagents(runtime, actor),
  ]);
  return (
    <ListPage
      kind="subagent"
      description="Specialists that the assistant hands work to. Each is one Markdown file."
      list={list}
      details={new Map(subagents.map((subagent) => [subagent.id, subagentDetails(subagent)]))}
    />
  );
}
