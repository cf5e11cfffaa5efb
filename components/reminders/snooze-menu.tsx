'use client';

import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { api, useAction } from '@/components/api';
import { IconButton } from '@/components/ui/button';
import { Menu, MenuItem } from '@/components/ui/menu';
import type { Reminder, Snooze } from '@/lib/capabilities/reminders/reminder';
import { describeFiring } from '@/lib/platform/schedule/describe';
import { dayMilliseconds, instantOf, wallAt } from '@/lib/platform/schedule/zone';
import { useZone } from './use-zone';

function tomorrowMorning(zone: string): string {
  const date = new Date(wallAt(Date.now(), zone) + dayMilliseconds).toISOString().slice(0, 10);
  return instantOf(`${date}T09:00`, zone).toISOString();
}

const choices: [label: string, when: (zone: string) => Snooze][] = [
  ['For 10 minutes', () => ({ minutes: 10 })],
  ['For an hour', () => ({ minutes: 60 })],
  ['For 3 hours', () => ({ minutes: 180 })],
  ['Until tomorrow at 09:00', (zone) => ({ until: tomorrowMorning(zone) })],
];

export function SnoozeMenu({ id, title }: Pick<Reminder, 'id' | 'title'>): ReactNode {
  const { run, pending } = useAction();
  const zone = useZone();

  async function snooze(body: Snooze): Promise<void> {
    const { next_at: next } = await api<Reminder>(`/v1/reminders/${id}/snooze`, { body });
    if (next) toast.success(`Snoozed: ${describeFiring(new Date(next), zone, new Date())}`);
  }

  return (
    <Menu
      trigger={
        <IconButton label={`Snooze ${title}`} title="Snooze" aria-busy={pending}>
          <Clock />
        </IconButton>
      }
    >
      {choices.map(([label, when]) => (
        <MenuItem key={label} onSelect={() => run(() => snooze(when(zone)))}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
