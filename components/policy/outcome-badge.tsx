import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import type { Rule } from '@/lib/core/policy/rule';

export const outcomeLooks: Record<Rule['outcome'], [Tone, string]> = {
  allow: ['success', 'Allow'],
  ask: ['warning', 'Ask'],
  deny: ['danger', 'Deny'],
};

export function OutcomeBadge({ outcome }: { outcome: Rule['outcome'] }): ReactNode {
  const [tone, label] = outcomeLooks[outcome];
  return <Badge tone={tone}>{label}</Badge>;
}
