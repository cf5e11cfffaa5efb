import { type ToolContext, ToolError } from '@/lib/core/tools/tool';
import type { Config } from '@/lib/platform/config';
import type { Caps, Rows } from '@/lib/platform/sql/rows.mjs';
import { runQuery } from '@/lib/platform/sql/isolated';
import { usableDatabases } from './access';
import type { DatabaseJob } from './database-process.mjs';
import type { Engine } from './engines/engine.mjs';
import { type Database, kindOf } from './settings';

/** Calls the database from a process of its own. A `ToolError` means that nothing changed. */
export async function callEngine<Method extends keyof Engine>(
  { config, signal }: { config: Config; signal: AbortSignal },
  connection: string,
  method: Method,
  ...args: Parameters<Engine[Method]>
): Promise<Awaited<ReturnType<Engine[Method]>>> {
  const { dataDir } = config;
  const job: DatabaseJob = { kind: kindOf(connection), connection, dataDir, method, args };
  const script = 'lib/capabilities/databases/database-process.mjs';
  const outcome = await runQuery<Awaited<ReturnType<Engine[Method]>>>(config, script, job, signal);
  if ('answer' in outcome) return outcome.answer;
  if ('problem' in outcome) throw new ToolError(outcome.problem);
  const message = `The statement ${outcome.limit}, and was stopped.`;
  // A write may have been stopped just after its commit.
  throw method === 'write' ? new Error(message) : new ToolError(message);
}

/** Asked at each call, since access may have been withdrawn while the turn ran or waited. */
export async function findDatabase(
  { core, actor }: ToolContext,
  name: string | undefined,
): Promise<Database> {
  const databases = await usableDatabases(core, actor);
  const matches = databases.filter((one) => !name || one.name === name.toLowerCase());
  if (matches[0] && matches.length === 1) return matches[0];
  if (databases.length === 0) throw new ToolError('No database is open to you.');
  const names = databases.map((one) => one.name).join(', ');
  throw new ToolError(`Give \`database\` as one of: ${names}.`);
}

export async function queryDatabase(
  context: ToolContext,
  name: string | undefined,
  sql: string,
  caps: Caps,
): Promise<Rows & { database: string }> {
  const database = await findDatabase(context, name);
  const rows = await callEngine(callerOf(context), database.connection, 'select', sql, caps);
  return { database: database.name, ...rows };
}

export function callerOf({ core, signal }: ToolContext): { config: Config; signal: AbortSignal } {
  return { config: core.config, signal };
}
