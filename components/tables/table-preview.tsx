import { Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '@/components/format';
import { Card } from '@/components/ui/card';
import { type Sheet, tableSchema } from '@/lib/capabilities/tables/table';
import { DataGrid } from './data-grid';
import { Guesses } from './guesses';

/** An upload's `table`: its columns, first rows and guesses. Nothing for any other value. */
export function TablePreview({ table }: { table: unknown }): ReactNode {
  const first = tableSchema.safeParse(table).data;
  if (!first) return null;
  return (
    <Card className="divide-y text-left">
      <div className="divide-y">
        <div className="px-3.5 py-2.5">
          <Heading sheet={first} />
        </div>
        <Rows sheet={first} />
      </div>
      {first.other_sheets?.map((sheet) => (
        <details key={sheet.name}>
          <summary className="px-3.5 py-2.5 -outline-offset-2 hover:bg-muted/60">
            <Heading sheet={sheet} />
          </summary>
          <div className="divide-y border-t">
            <Rows sheet={sheet} />
          </div>
        </details>
      ))}
    </Card>
  );
}

function Heading({ sheet }: { sheet: Sheet }): ReactNode {
  return (
    <span className="wrap-anywhere">
      <Table2 className="mr-2.5 inline size-4 align-[-3px] text-muted-foreground" />
      <span className="mr-2.5 font-medium">{sheet.sheet ?? sheet.name}</span>{' '}
      <span className="text-xs whitespace-nowrap text-muted-foreground">
        {plural(sheet.row_count, 'row')} · {plural(sheet.columns.length, 'column')}
      </span>
    </span>
  );
}

function Rows({ sheet }: { sheet: Sheet }): ReactNode {
  return (
    <>
      <DataGrid
        label={`The first rows of ${sheet.name}`}
        columns={sheet.columns.map(({ name, type, unit }) => ({
          name,
          detail: unit ? `${type}, ${unit}` : type,
        }))}
        rows={sheet.preview.map((row) => sheet.columns.map(({ name }) => row[name]))}
      />
      <Guesses guesses={sheet.guesses} />
    </>
  );
}
