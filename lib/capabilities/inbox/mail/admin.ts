import { and, desc, eq, isNotNull, lt, or, sql } from 'drizzle-orm';
import type { Actor } from '@/lib/platform/auth/actor';
import { getProfile } from '@/lib/platform/auth/profile';
import { users } from '@/lib/platform/auth/schema';
import type { Queryable } from '@/lib/platform/db/database';
import { AppError } from '@/lib/platform/errors';
import { newId } from '@/lib/platform/ids';
import type { Platform } from '@/lib/platform/platform';
import type { Kind } from '../notification';
import { notifications } from '../schema';
import { composeMail, type Letter } from './compose';
import { smtpOf } from './settings';
import { describeSmtpFailure, withSmtp } from './smtp';

/** It says who missed a mail and why, and nothing of what the mail said. */
export interface MailFailure {
  id: string;
  kind: Kind;
  to: string | null;
  status: 'retrying' | 'failed' | 'unknown';
  error: string;
  created_at: string;
}

const interrupted = 'Docket stopped while it was sending this. It may have arrived.';

/** Those of the last 30 days, newest first. */
export async function listMailFailures(
  db: Queryable,
  tenantId: string,
  limit: number,
): Promise<MailFailure[]> {
  const { id, kind, mail, mailAt, mailError, createdAt } = notifications;
  const rows = await db
    .select({ id, kind, mail, mailError, createdAt, to: users.email })
    .from(notifications)
    .leftJoin(users, and(eq(users.tenantId, tenantId), eq(users.id, notifications.userId)))
    .where(
      and(
        eq(notifications.tenantId, tenantId),
        sql`${mailAt} > now() - interval '30 days'`,
        or(
          isNotNull(mailError),
          and(eq(mail, 'sending'), lt(mailAt, sql`now() - interval '2 minutes'`)),
        ),
      ),
    )
    .orderBy(desc(notifications.position))
    .limit(limit);
  const statuses = new Map<string, MailFailure['status']>([
    ['pending', 'retrying'],
    ['failed', 'failed'],
  ]);
  return rows.map((row) => ({
    id: row.id,
    kind: row.kind,
    to: row.to,
    status: statuses.get(row.mail) ?? 'unknown',
    error: row.mailError ?? interrupted,
    created_at: row.createdAt.toISOString(),
  }));
}

export async function sendTestMail(platform: Platform, actor: Actor): Promise<{ to: string }> {
  const smtp = await smtpOf(platform, actor.tenantId);
  if (!smtp) throw new AppError('conflict', 'No mail server is set up yet.');
  const to = (await getProfile(platform.db, actor)).email ?? smtp.from;
  const letter: Letter = {
    id: newId('test'),
    kind: 'test',
    subject: 'A test from Docket',
    sections: [{ title: 'Mail works', body: 'Each user chooses in Settings what is mailed.' }],
    link: { label: 'Open Docket', href: '/inbox' },
  };
  const message = await composeMail(letter, { origin: platform.config.url, from: smtp.from, to });
  try {
    await withSmtp(smtp, (sender) => sender.send(to, message));
  } catch (error) {
    const cause = describeSmtpFailure(smtp, error);
    throw new AppError('upstream_failed', `The test mail was not sent. ${cause}`);
  }
  return { to };
}
