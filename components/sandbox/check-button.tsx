'use client';

import type { ReactNode } from 'react';
import { api, useAction } from '@/components/api';
import { Button } from '@/components/ui/button';

export function CheckButton(): ReactNode {
  const { run, pending } = useAction();
  const check = (): Promise<unknown> => api('/v1/sandbox/check', { method: 'POST' });
  return (
    <Button
      size="sm"
      pending={pending}
      onClick={() => run(check, { success: 'The sandbox was checked.' })}
    >
      Check again
    </Button>
  );
}
