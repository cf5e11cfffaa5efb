import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Queryable, Tx } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import { type WorkflowRow, workflowRuns, workflows } from './schema';

export function isWorkflow(owner: Owner, id: string): SQL {
  return sql`(${ownedBy(workflows, owner)} and ${eq(workflows.id, id)})`;
}

export function isOpenRunOf(workflowId: string): SQL | undefined {
  const isOpen = sql`${workflowRuns.stage} in ('queued', 'started')`;
  return and(eq(workflowRuns.workflowId, workflowId), isOpen);
}

export function theWorkflow<Row>([row]: Row[]): Row {
  if (!row) throw notFound('That workflow');
  return row;
}

export async function findWorkflow(db: Queryable, owner: Owner, id: string): Promise<WorkflowRow> {
  return theWorkflow(await db.select().from(workflows).where(isWorkflow(owner, id)));
}

export async function lockWorkflow(tx: Tx, owner: Owner, id: string): Promise<WorkflowRow> {
  return theWorkflow(await tx.select().from(workflows).where(isWorkflow(owner, id)).for('update'));
}

/** For jobs and deliveries, which act for whoever owns it. */
export async function lockIfThere(tx: Tx, id: string): Promise<WorkflowRow | undefined> {
  const [row] = await tx.select().from(workflows).where(eq(workflows.id, id)).for('update');
  return row;
}
