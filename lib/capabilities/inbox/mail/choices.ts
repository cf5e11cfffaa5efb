import { z } from 'zod';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import { getProfile } from '@/lib/platform/auth/profile';
import type { Queryable } from '@/lib/platform/db/database';
import type { Platform } from '@/lib/platform/platform';
import { type Kind, kinds } from '../notification';
import { mailChoices } from '../schema';
import { smtpOf } from './settings';

export const choicesSchema = z.object({ kinds: z.array(z.enum(kinds)).max(20) });

export interface MailChoices {
  kinds: Kind[];
  /** Null if the account has no address, or is turned off. */
  address: string | null;
  /** Whether an admin has set up a mail server. */
  available: boolean;
}

export async function readChoices(platform: Platform, owner: Owner): Promise<MailChoices> {
  const [[row], { email, active }, smtp] = await Promise.all([
    platform.db.select().from(mailChoices).where(ownedBy(mailChoices, owner)),
    getProfile(platform.db, owner),
    smtpOf(platform, owner.tenantId),
  ]);
  return { kinds: row?.kinds ?? [], address: active ? email : null, available: smtp !== null };
}

export async function saveChoices(db: Queryable, owner: Owner, wanted: Kind[]): Promise<void> {
  const set = { kinds: kinds.filter((kind) => wanted.includes(kind)) };
  await db
    .insert(mailChoices)
    .values({ tenantId: owner.tenantId, userId: owner.userId, ...set })
    .onConflictDoUpdate({ target: [mailChoices.tenantId, mailChoices.userId], set });
}
