import { Database } from 'lucide-react';
import type { ReactNode } from 'react';
import { z } from 'zod';
import { plural } from '@/components/format';
import { Fold, Statement } from '@/components/tables/query-card';
import { Card } from '@/components/ui/card';
import type { CallState } from '@/lib/core/journal/state';

const schemaResult = z.object({
  database: z.string(),
  total: z.number(),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
});

const changeResult = z.object({ database: z.string(), rows_changed: z.number() });

export function SchemaCard({ call }: { call: CallState }): ReactNode {
  const result = schemaResult.safeParse(call.result?.output).data;
  if (!result) return null;
  return (
    <Card className="divide-y">
      <Heading title={plural(result.total, 'table')} database={result.database} />
      {result.tables.length > 0 && (
        <Fold label="Columns">
          <dl className="space-y-1.5 px-3.5 pb-2.5 text-[13px] wrap-anywhere">
            {result.tables.map(({ name, columns }) => (
              <div key={name}>
                <dt className="font-medium">{name}</dt>
                <dd className="text-muted-foreground">{columns.join(', ')}</dd>
              </div>
            ))}
          </dl>
        </Fold>
      )}
    </Card>
  );
}

export function ChangeCard({ call }: { call: CallState }): ReactNode {
  const result = changeResult.safeParse(call.result?.output).data;
  if (!result) return null;
  return (
    <Card className="divide-y">
      <Heading title={`${plural(result.rows_changed, 'row')} changed`} database={result.database} />
      <Statement call={call} />
    </Card>
  );
}

function Heading({ title, database }: { title: string; database: string }): ReactNode {
  return (
    <div className="flex items-center gap-2.5 px-3.5 py-2.5">
      <Database className="size-4 shrink-0 text-muted-foreground" />
      <span className="shrink-0 font-medium">{title}</span>
      <span className="truncate text-muted-foreground">in {database}</span>
    </div>
  );
}
