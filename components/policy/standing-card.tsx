'use client';

import type { ReactNode } from 'react';
import { api, useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Card, CardHeader } from '@/components/ui/card';
import { Time } from '@/components/ui/time';
import type { StandingApproval } from '@/lib/core/policy/standing';

export function StandingCard({ approvals }: { approvals: StandingApproval[] }): ReactNode {
  const { run, pending } = useAction();
  if (approvals.length === 0) return null;
  return (
    <Card role="region" aria-label="Always allowed">
      <CardHeader
        title="Always allowed"
        description="These run without asking you, until the tool itself changes."
      />
      <ul className="divide-y">
        {approvals.map(({ tool, in_force, created_at }) => (
          <li key={tool} className="flex items-center gap-3 px-4 py-2.5">
            <div className="min-w-0 flex-1">
              <code className="font-mono text-[13px] wrap-anywhere">{tool}</code>
              <p className="text-xs text-muted-foreground">
                Since <Time value={created_at} format="date" />
                {!in_force && ' · An admin no longer permits this, so it asks'}
              </p>
            </div>
            <Button
              size="sm"
              variant="ghost"
              aria-label={`Ask again for ${tool}`}
              disabled={pending}
              onClick={() => run(() => api(`/v1/standing-approvals/${tool}`, { method: 'DELETE' }))}
            >
              Ask again
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
