import { Menu } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { useShell } from './shell-context';

export function DrawerButton(): ReactNode {
  const { openDrawer, inbox } = useShell();
  const { approvals, unread } = inbox.status;
  return (
    <IconButton
      label="Open the menu"
      size="icon"
      className="relative md:hidden"
      onClick={openDrawer}
    >
      <Menu />
      {approvals + unread > 0 && (
        <span className="absolute top-1 right-1 size-2 rounded-full bg-amber-500" />
      )}
    </IconButton>
  );
}
