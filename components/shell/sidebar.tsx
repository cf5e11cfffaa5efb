import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Logo } from '@/components/ui/logo';
import { AccountMenu } from './account-menu';
import { ChatList } from './chat-list';
import { destinations } from './destinations';
import { useShell } from './shell-context';
import { SidebarLink, sidebarRowClasses } from './sidebar-link';

/** On a short window the links go two to a row, which leaves room for the chats. */
const pairedClasses =
  'grid gap-px [@media(max-height:56rem)]:grid-cols-2 [@media(max-height:56rem)]:text-[13px] [@media(max-height:56rem)]:*:gap-2 [@media(max-height:56rem)]:*:pr-1';

export function Sidebar(): ReactNode {
  const { account, inbox, openPalette } = useShell();
  const { approvals, unread } = inbox.status;
  const waiting = approvals + unread;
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
          {waiting > 0 && (
            <Badge tone={approvals > 0 ? 'warning' : 'success'}>
              {waiting > 99 ? '99+' : waiting}
              <span className="sr-only"> waiting</span>
            </Badge>
          )}
        </SidebarLink>
        <div className={pairedClasses}>
          <SidebarLink {...destinations.tasks} />
          <SidebarLink {...destinations.workflows} />
          <SidebarLink {...destinations.knowledge} />
          <SidebarLink {...destinations.memory} />
          <SidebarLink {...destinations.skills} />
          <SidebarLink {...destinations.connections} />
        </div>
      </div>
      <ChatList />
      <div className="space-y-px border-t p-2.5">
        <div className={pairedClasses}>
          <SidebarLink {...destinations.receipts} />
          {account.isAdmin && <SidebarLink {...destinations.admin} />}
        </div>
        <AccountMenu />
      </div>
    </nav>
  );
}
