import { type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { runQuery } from '@/lib/platform/sql/isolated';
import type { Caps, Rows } from '@/lib/platform/sql/rows.mjs';
import { type FoundTable, lookUp } from './catalog';
import { wordsOf } from './names';
import type { QueryJob } from './query-process.mjs';
import type { TableStore } from './store';

export interface Source {
  file: string;
  sheet?: string;
  row_count: number;
  guesses: string[];
}

const columnsInError = 60;

/** Runs one SELECT over the workspace's tables, in a process that can open nothing else. */
export async function queryTables(
  store: TableStore,
  context: ToolContext,
  sql: string,
  caps: Caps,
): Promise<Rows & { sources: Source[] }> {
  const lookup = await lookUp(store, context, wordsOf(sql));
  const byDatabase = Map.groupBy(lookup.tables, ({ loaded }) => loaded.database);
  const files = [...byDatabase].map(([database, tables]) => ({
    path: database,
    views: tables.map(({ name, index }) => ({ name, sheet: index })),
  }));
  const job: QueryJob = { files, sql, caps };
  const script = 'lib/capabilities/tables/query-process.mjs';
  const outcome = await runQuery<Rows>(context.core.config, script, job, context.signal);
  if ('limit' in outcome) {
    const advice = 'Check that each join has a condition, and filter or group sooner.';
    throw new ToolError(`The query ${outcome.limit}, and was stopped. ${advice}`);
  }
  if ('problem' in outcome) {
    const missing = /no such table: (.+)$/s.exec(outcome.problem)?.[1];
    if (missing) throw lookup.explain(missing);
    const hints = outcome.problem.includes('no such column') ? lookup.tables.map(listColumns) : [];
    throw new ToolError([outcome.problem, ...hints].join('\n'));
  }
  const used = new Map(lookup.tables.map(({ file, sheet }) => [sheet, file.path]));
  const sources = [...used].map(([{ sheet, row_count, guesses }, file]) => ({
    file,
    sheet,
    row_count,
    guesses,
  }));
  return { ...outcome.answer, sources };
}

function listColumns({ name, sheet }: FoundTable): string {
  const names = sheet.columns.slice(0, columnsInError).map((column) => `"${column.name}"`);
  return `${name} has ${names.join(', ')}${sheet.columns.length > names.length ? ', …' : ''}.`;
}
