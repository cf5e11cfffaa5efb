import { sql } from 'drizzle-orm';
import {
  bigint,
  boolean,
  index,
  integer,
  json,
  pgTable,
  text,
  uniqueIndex,
} from 'drizzle-orm/pg-core';
import { tenants } from '@/lib/platform/auth/schema';
import { hexBytes, instant } from '@/lib/platform/db/columns';
import { notifyChoices, type Problem, type Trigger, type TriggerKind } from './workflow';

/** Whatever adds, starts or ends a run locks its workflow's row first. */
export const workflows = pgTable(
  'workflows',
  {
    id: text().primaryKey(),
    position: bigint({ mode: 'number' }).notNull().generatedAlwaysAsIdentity(),
    tenantId: text()
      .notNull()
      .references(() => tenants.id),
    userId: text().notNull(),
    name: text().notNull(),
    steps: json().$type<string[]>().notNull(),
    agentId: text().notNull(),
    trigger: json().$type<Trigger>().notNull(),
    timezone: text().notNull(),
    notify: text({ enum: notifyChoices }).notNull(),
    encryptedSecret: text(),
    paused: boolean().notNull().default(false),
    pauseReason: text(),
    /** Runs in a row that failed. */
    failures: integer().notNull().default(0),

    /** When its trigger was last set or resumed. Nothing from before then starts a run. */
    armedAt: instant().notNull().defaultNow(),
    /** The schedule's next firing, or the next poll. */
    dueAt: instant(),
    /** When its open runs are next looked at. */
    advanceAt: instant(),
    /** The start of the last poll whose finds all became runs. */
    checkedAt: instant(),
    problem: json().$type<Problem & { told: boolean }>(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [index().on(table.tenantId, table.userId, table.position)],
);

export type WorkflowRow = typeof workflows.$inferSelect;

/** One for each firing. It outlives the run's chat, so that a repeat is still known for one. */
export const workflowRuns = pgTable(
  'workflow_runs',
  {
    id: text().primaryKey(),
    position: bigint({ mode: 'number' }).notNull().generatedAlwaysAsIdentity(),
    workflowId: text()
      .notNull()
      .references(() => workflows.id, { onDelete: 'cascade' }),
    /** A digest of what names the firing, such as a delivery's id. */
    key: hexBytes().notNull(),
    trigger: text().$type<TriggerKind>().notNull(),
    summary: text(),
    /** Kept here only until the journal has it. */
    payload: text(),
    /** From `started` on, its turn has the status. `settled` means that the owner has been told. */
    stage: text({ enum: ['queued', 'started', 'settled', 'skipped'] }).notNull(),
    /** Why it has not started. */
    note: text(),
    turnId: text(),
    createdAt: instant().notNull().defaultNow(),
  },
  (table) => [
    uniqueIndex().on(table.workflowId, table.key),
    index().on(table.workflowId, table.position),
    index().on(table.workflowId, table.createdAt),
    index().on(table.turnId),
    index('workflow_runs_open_index')
      .on(table.workflowId)
      .where(sql`${table.stage} in ('queued', 'started')`),
  ],
);

export type RunRow = typeof workflowRuns.$inferSelect;
