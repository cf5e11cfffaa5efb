import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { plural } from '@/components/format';
import { Time } from '@/components/ui/time';
import type { Simulation } from '@/lib/core/policy/simulate';
import { OutcomeBadge } from './outcome-badge';

export function SimulationView({ simulation }: { simulation: Simulation }): ReactNode {
  const { calls_checked: checked, calls_changed: changed, changes } = simulation;
  if (checked === 0) return <p>There are no recent calls to try this on.</p>;
  return (
    <div className="space-y-3">
      <p>
        <strong className="font-semibold">{changed || 'None'}</strong> of{' '}
        {plural(checked, 'recent call')} would have been decided differently.
        {changed > changes.length && ` These are the latest ${changes.length}.`}
      </p>
      <ul className="divide-y rounded-lg border empty:hidden">
        {changes.map((change, index) => (
          <li key={index} className="flex flex-wrap items-center gap-x-2 gap-y-1 px-3 py-2">
            <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
              <code className="font-mono text-[13px]">{change.tool}</code>
              <p className="text-xs text-muted-foreground">
                {change.user} · {change.agent} ·{' '}
                <Link
                  href={`/receipts/${change.turn_id}`}
                  target="_blank"
                  prefetch={false}
                  className="underline underline-offset-2"
                >
                  <Time value={change.at} />
                </Link>
              </p>
            </div>
            <OutcomeBadge outcome={change.before} />
            <ArrowRight role="img" aria-hidden={false} aria-label="becomes" className="size-3.5" />
            <OutcomeBadge outcome={change.after} />
          </li>
        ))}
      </ul>
    </div>
  );
}
