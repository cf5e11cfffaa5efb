import { agents } from '@/lib/core/agents/agents';
import type { Owner } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';
import type { Queryable } from '@/lib/platform/db/database';

export async function formChoices(
  db: Queryable,
  owner: Owner,
): Promise<{ agents: { id: string; name: string }[]; timezone: string | null }> {
  const { timezone } = await getProfile(db, owner);
  return { agents: agents.map(({ id, name }) => ({ id, name })), timezone };
}
