import { sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Queryable, Tx } from '../db/database';
import type { Jobs, WorkOptions } from '../jobs';

/**
 * A job that says "this row was due at this time". The row keeps the time too, and decides: lock it
 * where its due time still equals `at`, then act and move that time on in the same transaction. An
 * alarm that comes twice, or after an edit, then finds no row. So alarms are never cancelled.
 */
export interface Alarm {
  id: string;
  at: Date;
}

/** The one clock that all replicas share. In a transaction, it is when that began. */
export async function databaseNow(db: Queryable): Promise<Date> {
  const [row] = await db.execute(sql`select floor(extract(epoch from now()) * 1000) as now`);
  return new Date(z.coerce.number().parse(row?.now));
}

/** Call it in the transaction that writes the row's due time. One in the past rings at once. */
export async function setAlarm(
  jobs: Jobs,
  tx: Tx,
  queue: string,
  { id, at }: Alarm,
): Promise<void> {
  const delay = at.getTime() - (await databaseNow(tx)).getTime();
  await jobs.send(tx, queue, `${id}@${at.getTime()}`, Math.max(0, delay / 1000));
}

export function workAlarms(
  jobs: Jobs,
  queue: string,
  ring: (alarm: Alarm) => Promise<void>,
  options?: WorkOptions,
): Promise<void> {
  const handle = (job: string): Promise<void> => {
    const split = job.lastIndexOf('@');
    return ring({ id: job.slice(0, split), at: new Date(Number(job.slice(split + 1))) });
  };
  return jobs.work(queue, handle, options);
}

/** What to count the next firing from: after downtime, all that were missed make one. */
export async function afterMissed(tx: Tx, { at }: Alarm): Promise<Date> {
  const now = await databaseNow(tx);
  return now > at ? now : at;
}
