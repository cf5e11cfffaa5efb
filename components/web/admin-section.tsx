import type { ReactNode } from 'react';
import type { Actor } from '@/lib/platform/auth/actor';
import type { Runtime } from '@/lib/runtime';

export async function WebAdminSection(_props: {
  runtime: Runtime;
  actor: Actor;
}): Promise<ReactNode> {
  return null;
}
