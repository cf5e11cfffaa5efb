import { Database, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { plural } from '@/components/format';
import { Card } from '@/components/ui/card';
import { type CallState, inputOf } from '@/lib/core/journal/state';
import { rowsSchema } from '@/lib/platform/sql/result';
import { DataGrid } from './data-grid';
import { Guesses } from './guesses';

const sourceSchema = z.object({
  file: z.string(),
  sheet: z.string().optional(),
  guesses: z.array(z.string()),
});

const resultSchema = rowsSchema.extend({
  database: z.string().optional(),
  sources: z.array(sourceSchema).default([]),
});

/** The rows that a query gave, from files or from a database. */
export function QueryCard({ call }: { call: CallState }): ReactNode {
  const result = resultSchema.safeParse(call.result?.output).data;
  if (!result) return null;
  const { columns, rows, truncated, database, sources } = result;
  const Icon = database ? Database : Table2;
  const origin =
    database ?? sources.map(({ file, sheet }) => (sheet ? `${file} (${sheet})` : file)).join(', ');
  const guesses = sources.flatMap(({ file, guesses }) =>
    sources.length > 1 ? guesses.map((guess) => `${file}: ${guess}`) : guesses,
  );
  const count = rows.length === 0 ? 'No rows' : plural(rows.length, 'row');
  return (
    <Card className="divide-y">
      <div className="flex items-center gap-2.5 px-3.5 py-2.5">
        <Icon className="size-4 shrink-0 text-muted-foreground" />
        <span className="shrink-0 font-medium">{truncated ? `The first ${count}` : count}</span>
        {origin && <span className="truncate text-muted-foreground">from {origin}</span>}
      </div>
      {rows.length > 0 && (
        <DataGrid
          label="The query's rows"
          columns={columns.map((name) => ({ name }))}
          rows={rows}
        />
      )}
      <Statement call={call} />
      {guesses.length > 0 && (
        <Fold label={`${plural(guesses.length, 'note')} on how the data was read`}>
          <Guesses guesses={guesses} />
        </Fold>
      )}
    </Card>
  );
}

export function Statement({ call }: { call: CallState }): ReactNode {
  const { sql } = inputOf(call);
  if (typeof sql !== 'string') return null;
  return (
    <Fold label="SQL">
      <pre className="px-3.5 pb-2.5 font-mono text-xs whitespace-pre-wrap wrap-anywhere">{sql}</pre>
    </Fold>
  );
}

export function Fold({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="px-3.5 py-2 text-xs text-muted-foreground -outline-offset-2 hover:text-foreground">
        {label}
      </summary>
      {children}
    </details>
  );
}
