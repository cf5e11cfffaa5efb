import { ChevronsUpDown, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useAction } from '@/components/api';
import { signOutOfDocket } from '@/components/auth/sign-out';
import { cn } from '@/components/ui/cn';
import { Menu, MenuChoices, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { destinations } from './destinations';
import { useShell } from './shell-context';
import { sidebarRowClasses } from './sidebar-link';

const themes = [
  { value: 'system', name: 'System', Icon: Monitor },
  { value: 'light', name: 'Light', Icon: Sun },
  { value: 'dark', name: 'Dark', Icon: Moon },
].map(({ value, name, Icon }) => ({
  value,
  label: (
    <>
      <Icon />
      {name}
    </>
  ),
}));

export function AccountMenu(): ReactNode {
  const { name, email } = useShell().account;
  const { theme, setTheme } = useTheme();
  const { run } = useAction();
  const [initial] = name.toUpperCase();
  return (
    <Menu
      side="top"
      align="start"
      className="w-(--radix-dropdown-menu-trigger-width)"
      trigger={
        <button type="button" className={cn(sidebarRowClasses, 'h-11 gap-2 pl-1.5')}>
          <span
            aria-hidden
            className="grid size-6 shrink-0 place-items-center rounded-full bg-primary-soft text-xs font-semibold text-primary"
          >
            {initial}
          </span>
          <span className="min-w-0 flex-1 leading-4">
            <span className="sr-only">Account: </span>
            <span className="block truncate">{name}</span>
            <span className="block truncate text-xs text-muted-foreground">{email}</span>
          </span>
          <ChevronsUpDown />
        </button>
      }
    >
      {[destinations.settings, destinations.tickets].map(({ href, label, icon: Icon }) => (
        <MenuItem key={href} asChild>
          <Link href={href}>
            <Icon />
            {label}
          </Link>
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuChoices label="Theme" value={theme} onChange={setTheme} options={themes} />
      <MenuSeparator />
      <MenuItem onSelect={() => run(signOutOfDocket, { refresh: false })}>
        <LogOut />
        Sign out
      </MenuItem>
    </Menu>
  );
}
