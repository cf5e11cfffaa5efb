import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { RunStatus } from '@/lib/capabilities/workflows/workflow';

const looks: Record<RunStatus, [label: string, tone: Tone]> = {
  queued: ['Queued', 'neutral'],
  running: ['Running', 'info'],
  waiting: ['Needs approval', 'warning'],
  completed: ['Finished', 'success'],
  failed: ['Failed', 'danger'],
  stopped: ['Stopped', 'neutral'],
  skipped: ['Skipped', 'neutral'],
};

export function RunBadge({ status }: { status: RunStatus }): ReactNode {
  const [label, tone] = looks[status];
  return <Badge tone={tone}>{label}</Badge>;
}
