import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Logo } from '@/components/ui/logo';
import { AccountMenu } from './account-menu';
import { ChatList } from './chat-list';
import { destinations } from './destinations';
import { useShell } from './shell-context';
import { SidebarLink, sidebarRowClasses } from './sidebar-link';
import { approvalCountLimit } from './use-overview';

export function Sidebar(): ReactNode {
  const { account, pendingApprovals, openPalette } = useShell();
  return (
    <nav aria-label="Main" className="flex h-full flex-col bg-sidebar">
      <div className="flex h-14 shrink-0 items-center gap-2.5 px-4 text-base font-semibold tracking-tight">
        <Logo size={22} />
        Docket
      </div>
      <div className="space-y-px px-2.5 pb-1">
        <SidebarLink
          {...destinations.newChat}
          className="mb-2 h-9 border bg-card px-[9px] font-medium shadow-xs hover:bg-background aria-[current=page]:bg-card"
        />
        <button
          type="button"
          aria-keyshortcuts="Control+K Meta+K"
          className={sidebarRowClasses}
          onClick={openPalette}
        >
          <Search />
          <span className="flex-1">Search</span>
          <kbd
            aria-hidden
            className="font-sans text-xs text-muted-foreground pointer-coarse:hidden"
          >
            Ctrl K
          </kbd>
        </button>
        <SidebarLink {...destinations.inbox}>
          {pendingApprovals > 0 && (
            <Badge tone="warning">
              {pendingApprovals < approvalCountLimit
                ? pendingApprovals
                : `${approvalCountLimit - 1}+`}
              <span className="sr-only"> waiting</span>
            </Badge>
          )}
        </SidebarLink>
        <SidebarLink {...destinations.tasks} />
        <SidebarLink {...destinations.workflows} />
        <SidebarLink {...destinations.knowledge} />
        <SidebarLink {...destinations.memory} />
        <SidebarLink {...destinations.skills} />
      </div>
      <ChatList />
      <div className="space-y-px border-t p-2.5">
        <SidebarLink {...destinations.connections} />
        <SidebarLink {...destinations.receipts} />
        {account.isAdmin && <SidebarLink {...destinations.admin} />}
        <AccountMenu />
      </div>
    </nav>
  );
}
