import type { ReactNode } from 'react';
import { LinkTabs } from '@/components/ui/tabs';
import { requirePage } from '@/lib/page';

const sections = [
  { href: '/admin/models', label: 'Models' },
  { href: '/admin/agents', label: 'Agents' },
  { href: '/admin/subagents', label: 'Subagents' },
  { href: '/admin/skills', label: 'Skills' },
  { href: '/admin/policy', label: 'Policy' },
  { href: '/admin/tools', label: 'Tools' },
  { href: '/admin/connections', label: 'Connections' },
  { href: '/admin/mcp', label: 'MCP servers' },
  { href: '/admin/tickets', label: 'Tickets' },
  { href: '/admin/users', label: 'Users' },
];

export default async function AdminLayout({
  children,
}: {
  children: ReactNode;
}): Promise<ReactNode> {
  await requirePage('admin');
  return (
    <>
      <div className="shadow-[inset_0_-1px_var(--border)]">
        <LinkTabs label="Admin" links={sections} className="mx-auto max-w-5xl px-4 sm:px-8" />
      </div>
      {children}
    </>
  );
}
