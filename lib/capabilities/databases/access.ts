import type { Actor, Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import { groupMembers } from '@/lib/platform/auth/schema';
import type { Platform } from '@/lib/platform/platform';
import { type Database, databasesSetting } from './settings';

export async function groupsOf({ db }: Platform, owner: Owner): Promise<string[]> {
  const rows = await db
    .select({ id: groupMembers.groupId })
    .from(groupMembers)
    .where(ownedBy(groupMembers, owner));
  return rows.map(({ id }) => id);
}

/** Admins may use them all. The actor's groups are looked up only if a database names one. */
export async function usableDatabases(
  platform: Platform,
  actor: Actor,
  lookUpGroups = (): Promise<string[]> => groupsOf(platform, actor),
): Promise<Database[]> {
  const { databases } = await platform.settings.read(actor.tenantId, databasesSetting);
  if (actor.role === 'admin') return databases;
  const namesGroups = databases.some(({ group_ids }) => group_ids.length > 0);
  const groups = namesGroups ? await lookUpGroups() : [];
  return databases.filter(({ access, user_ids, group_ids }) => {
    if (access !== 'named') return access === 'everyone';
    return user_ids.includes(actor.userId) || group_ids.some((id) => groups.includes(id));
  });
}
