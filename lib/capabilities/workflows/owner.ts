import type { Actor, Owner } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';
import type { Queryable } from '@/lib/platform/db/database';

export const deactivated = "It was paused because its owner's account was deactivated.";

/** The owner with the rights that they have today, or null if their account is deactivated. */
export async function actorNow(db: Queryable, { tenantId, userId }: Owner): Promise<Actor | null> {
  const { active, role } = await getProfile(db, { tenantId, userId });
  return active ? { tenantId, userId, role } : null;
}
