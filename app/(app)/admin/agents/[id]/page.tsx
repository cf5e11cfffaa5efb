import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { LazyEditor } from '@/components/agents/editor/lazy-editor';
import { requirePage } from '@/lib/page';
import { type EditorAddress, loadEditor } from '../../load-editor';

export const metadata: Metadata = { title: 'Agent' };

export default async function AgentPage(address: EditorAddress): Promise<ReactNode> {
  const { runtime, actor } = await requirePage('admin');
  const props = await loadEditor(runtime, actor, 'agent', address);
  return <LazyEditor key={props.initial.id} {...props} />;
}
