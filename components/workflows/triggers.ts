import {
  CalendarClock,
  GitPullRequest,
  Hash,
  type LucideIcon,
  Mail,
  Play,
  Repeat,
  Webhook,
} from 'lucide-react';
import type { Trigger, TriggerKind } from '@/lib/capabilities/workflows/workflow';

interface TriggerLook {
  /** As a choice in the form. */
  label: string;
  /** As the cause of one run. */
  cause: string;
  icon: LucideIcon;
  blank: Trigger;
}

export const triggerLooks: Record<TriggerKind, TriggerLook> = {
  schedule: {
    label: 'On a schedule',
    cause: 'On schedule',
    icon: Repeat,
    blank: { kind: 'schedule', schedule: { every: 'day', at: ['09:00'] } },
  },
  manual: {
    label: 'Only when I run it',
    cause: 'Run by you',
    icon: Play,
    blank: { kind: 'manual' },
  },
  webhook: { label: 'On a webhook', cause: 'Webhook', icon: Webhook, blank: { kind: 'webhook' } },
  mail: { label: 'On new mail', cause: 'New mail', icon: Mail, blank: { kind: 'mail', query: '' } },
  event: {
    label: 'Before a calendar event',
    cause: 'Upcoming event',
    icon: CalendarClock,
    blank: { kind: 'event', minutes_before: 15 },
  },
  github: {
    label: 'On a GitHub event',
    cause: 'GitHub',
    icon: GitPullRequest,
    blank: { kind: 'github', events: [] },
  },
  slack: {
    label: 'On a Slack event',
    cause: 'Slack',
    icon: Hash,
    blank: { kind: 'slack', events: [] },
  },
};
