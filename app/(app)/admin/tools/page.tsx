import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { DatabasesAdminSection } from '@/components/databases/admin-section';
import { InboxAdminSection } from '@/components/inbox/admin-section';
import { SandboxAdminSection } from '@/components/sandbox/admin-section';
import { WeatherAdminSection } from '@/components/weather/admin-section';
import { WebAdminSection } from '@/components/web/admin-section';
import { Page, PageHeader } from '@/components/ui/page';
import { requirePage } from '@/lib/page';

export const metadata: Metadata = { title: 'Tools' };

export default async function ToolsPage(): Promise<ReactNode> {
  const { runtime, actor } = await requirePage('admin');
  return (
    <Page>
      <PageHeader
        title="Tools"
        description="What the assistant can use. A tool that needs setting up is absent until it has been."
      />
      <SandboxAdminSection runtime={runtime} actor={actor} />
      <WebAdminSection runtime={runtime} actor={actor} />
      <DatabasesAdminSection runtime={runtime} actor={actor} />
      <WeatherAdminSection runtime={runtime} actor={actor} />
      <InboxAdminSection runtime={runtime} actor={actor} />
    </Page>
  );
}
