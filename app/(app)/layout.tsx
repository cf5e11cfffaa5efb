import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import type { ChatListing } from '@/components/shell/use-overview';
import { readStatus } from '@/lib/capabilities/inbox/status';
import { listSessions, sessionQuerySchema } from '@/lib/core/conversations/list';
import type { Core } from '@/lib/core/core';
import { requirePage } from '@/lib/page';
import { type Actor, hasRole } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';

async function listChats(core: Core, actor: Actor): Promise<ChatListing> {
  const page = await listSessions(core, actor, sessionQuerySchema.parse({}));
  return { page, loadedAt: Date.now() };
}

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { runtime, actor } = await requirePage();
  const [{ name, email, timezone }, listing, inboxStatus] = await Promise.all([
    getProfile(runtime.db, actor),
    listChats(runtime, actor),
    readStatus(runtime.db, actor),
  ]);
  const key = JSON.stringify([actor.tenantId, actor.userId]);
  return (
    <Shell
      account={{ key, name, email, timezone, isAdmin: hasRole(actor, 'admin') }}
      listing={listing}
      inboxStatus={inboxStatus}
    >
      {children}
    </Shell>
  );
}
