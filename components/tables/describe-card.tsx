import type { ReactNode } from 'react';
import { z } from 'zod';
import { Card } from '@/components/ui/card';
import type { CallState } from '@/lib/core/journal/state';
import { TablePreview } from './table-preview';

const resultSchema = z.object({
  table: z.unknown().optional(),
  tables: z.array(z.object({ file: z.string() })).default([]),
});

export function DescribeCard({ call }: { call: CallState }): ReactNode {
  const result = resultSchema.safeParse(call.result?.output).data;
  if (!result) return null;
  if (result.table) return <TablePreview table={result.table} />;
  const files = result.tables.map(({ file }) => file).join(', ');
  return (
    <Card className="px-3.5 py-2.5 wrap-anywhere">
      {files ? `Tables in this chat: ${files}` : 'This chat has no tables.'}
    </Card>
  );
}
