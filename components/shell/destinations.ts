import {
  Brain,
  GraduationCap,
  Inbox,
  LibraryBig,
  LifeBuoy,
  ListChecks,
  type LucideIcon,
  Plug,
  ReceiptText,
  Settings,
  ShieldCheck,
  SquarePen,
  Workflow,
} from 'lucide-react';

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
}

export const destinations = {
  newChat: { href: '/', label: 'New chat', icon: SquarePen },
  inbox: { href: '/inbox', label: 'Inbox', icon: Inbox },
  tasks: { href: '/tasks', label: 'Tasks', icon: ListChecks },
  workflows: { href: '/workflows', label: 'Workflows', icon: Workflow },
  knowledge: { href: '/knowledge', label: 'Knowledge', icon: LibraryBig },
  memory: { href: '/memory', label: 'Memory', icon: Brain },
  skills: { href: '/skills', label: 'Skills', icon: GraduationCap },
  connections: { href: '/connections', label: 'Connections', icon: Plug },
  receipts: { href: '/receipts', label: 'Receipts', icon: ReceiptText },
  settings: { href: '/settings', label: 'Settings', icon: Settings },
  tickets: { href: '/tickets', label: 'Support', icon: LifeBuoy },
  admin: { href: '/admin', label: 'Admin', icon: ShieldCheck },
} satisfies Record<string, Destination>;
