import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, type Tool, type ToolContext } from '@/lib/core/tools/tool';
import { answerCaps, presentRows, sqlSchema } from '@/lib/platform/sql/result';
import { excerpt } from '@/lib/platform/text';
import { lookUp, tableFilesOf } from './catalog';
import { nameSheets, tableNameOf } from './names';
import { describeToolName, overridesOf, readAsSchema, versionOf } from './overrides';
import { queryTables } from './query';
import type { TableFile, TableStore } from './store';

const maxListed = 200;
const shownRows = 5;

export function queryTable(store: TableStore): Tool {
  return defineTool({
    name: 'query_table',
    description:
      "Run one SQLite SELECT over all rows of this chat's CSV, TSV and XLSX files, joins included. Sales 2024.csv is the table sales_2024. Put column names in double quotes. Dates are text, YYYY-MM-DD HH:MM:SS; booleans are 1 and 0. Integers divide to integers, so multiply by 1.0 first. It also has median, percentile, stddev and REGEXP.",
    input: z.object({ sql: sqlSchema }),
    effect: 'read',
    rare: true,
    forFiles: true,
    serial: true,
    impersonal: true,
    summarize: ({ sql }) => `Run the query “${excerpt(sql, 120)}”`,
    async run({ sql }, context) {
      const { sources, ...rows } = await queryTables(store, context, sql, answerCaps);
      return { sources, ...presentRows(rows) };
    },
  });
}

export function describeTable(store: TableStore): Tool {
  return defineTool({
    name: describeToolName,
    description:
      "Show a table file's sheets, columns, first rows and guesses, or with no table list the files. read_as corrects a guess for all later queries, and {} undoes that.",
    input: z.object({
      table: optional(z.string().trim().max(1200)).describe('A table or file name'),
      read_as: optional(readAsSchema),
    }),
    effect: 'read',
    rare: true,
    forFiles: true,
    serial: true,
    impersonal: true,
    summarize({ table, read_as }) {
      if (!table) return 'List the tables';
      return read_as ? `Read ${table} again, as told` : `Look at the table ${table}`;
    },
    async run({ table, read_as: given }, context) {
      const files = await tableFilesOf(context);
      if (!table) {
        const listed = files.map(({ path }) => ({ name: tableNameOf(path), file: path }));
        return { total: listed.length, tables: listed.slice(0, maxListed) };
      }
      const { file, key } = await locate(store, context, files, table);
      const overrides = new Map(Object.entries(overridesOf(context.path, file.content)));
      if (given) {
        const changes = Object.entries(given).filter(([, value]) => value !== undefined);
        if (changes.length === 0) overrides.delete(key);
        else overrides.set(key, { ...overrides.get(key), ...Object.fromEntries(changes) });
      }
      const read_as = Object.fromEntries(overrides);
      const { sheets } = await store.load(context.actor, file, read_as, context.signal);
      const all = nameSheets(file.path, sheets);
      const asked = all.find(({ sheet }) => sheet === key) ?? all[0];
      return {
        file: file.path,
        version: versionOf(file.content),
        read_as,
        table: asked && { ...asked, preview: asked.preview.slice(0, shownRows) },
        other_tables: all.filter((sheet) => sheet !== asked).map(({ name }) => name),
      };
    },
  });
}

/** A file's own name is matched without reading it, since it may only be readable once told how. */
async function locate(
  store: TableStore,
  context: ToolContext,
  files: TableFile[],
  table: string,
): Promise<{ file: TableFile; key: string }> {
  const name = table.toLowerCase();
  const [file, rival] = files.filter(({ path }) =>
    [path.toLowerCase(), tableNameOf(path)].includes(name),
  );
  if (file && !rival) return { file, key: '' };
  const lookup = await lookUp(store, context, [name]);
  const [found] = lookup.tables;
  if (!found) throw lookup.explain(table);
  return { file: found.file, key: found.index === 0 ? '' : (found.sheet.sheet ?? '') };
}
