import { z } from 'zod';
import { saveArtifact } from '@/lib/core/files/artifacts';
import { addFile } from '@/lib/core/files/workspace';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, type Tool, type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { sqlSchema } from '@/lib/platform/sql/result';
import type { Rows } from '@/lib/platform/sql/rows.mjs';
import { cutText } from '@/lib/platform/text';
import { queryDatabase } from '../../databases/run';
import { queryTables } from '../query';
import type { TableStore } from '../store';
import { chartTypes } from './chart';
import { chartCaps, shapeData } from './data';
import { drawChart } from './draw';

const label = z.string().trim().min(1).max(200);
const rowsInResult = 30;

const input = z.object({
  type: z.enum(chartTypes),
  title: label,
  sql: sqlSchema,
  database: optional(label).describe("One of sql_query's. Leave it out for files"),
  x_label: optional(label),
  y_label: optional(label),
  stacked: optional(z.boolean()),
  percent: optional(z.boolean()).describe('Show 0.25 as 25%'),
  filename: optional(label),
});

export function createChart(store: TableStore): Tool {
  function select({ database, sql }: z.infer<typeof input>, context: ToolContext): Promise<Rows> {
    if (!database) return queryTables(store, context, sql, chartCaps);
    // A chart must be no way round what this run may call.
    if (!context.run.tools.some(({ name }) => name === 'sql_query')) {
      throw new ToolError('No database is open to you here. For files, leave `database` out.');
    }
    return queryDatabase(context, database, sql, chartCaps);
  }

  return defineTool({
    name: 'create_chart',
    description:
      'Draw a chart or graph from a SELECT, as for query_table, and show it to the user. The first column is x or the labels, and each other is a series of numbers; or give x, the series name as text, and the number. It is saved as an SVG file, which a document can embed.',
    input,
    effect: 'local',
    rare: true,
    forFiles: true,
    serial: true,
    summarize: ({ type, title }) => `Draw the ${type} chart “${title}”`,
    async stage(options, context) {
      const result = await select(options, context);
      const data = shapeData(result, options);
      const bytes = Buffer.from(drawChart(data, options));
      const name = fileNameOf(options.filename ?? options.title.toLowerCase());
      return async (local) => {
        const { path, content } = await addFile(local.tx, local, { name, bytes });
        return {
          path,
          artifact: await saveArtifact(local.tx, local, { name: path, content }),
          notes: data.notes,
          row_count: result.rows.length,
          columns: result.columns,
          first_rows: result.rows.slice(0, rowsInResult),
        };
      };
    },
  });
}

/** With no spaces or brackets, it needs no escaping in a Markdown link. */
function fileNameOf(given: string): string {
  const words = given.replace(/\.(svg|png)$/i, '').match(/[\p{L}\p{M}\p{N}_]+/gu);
  return `${cutText(words?.join('-') ?? 'chart', 60)}.svg`;
}
