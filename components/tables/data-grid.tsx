import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

type Value = string | number | boolean | null | undefined;

interface DataGridProps {
  label: string;
  columns: { name: string; detail?: string }[];
  rows: Value[][];
}

/** Rows that scroll under their header. */
export function DataGrid({ label, columns, rows }: DataGridProps): ReactNode {
  const formats = columns.map((column, index) =>
    numberFormatOf(
      column.name,
      rows.map((row) => row[index]),
    ),
  );
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="relative max-h-72 overflow-auto -outline-offset-2"
    >
      <table className="w-full text-[13px]">
        <thead className="sticky top-0 bg-muted">
          <tr>
            {columns.map(({ name, detail }, index) => (
              <th
                key={index}
                scope="col"
                className={cn(
                  'px-3.5 py-1.5 font-medium whitespace-nowrap',
                  formats[index] ? 'text-right' : 'text-left',
                )}
              >
                <bdi>{name}</bdi>
                {detail && (
                  <span className="block text-xs font-normal text-muted-foreground">{detail}</span>
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row, line) => (
            <tr key={line}>
              {row.map((value, index) => (
                <Cell key={index} value={value} format={formats[index]} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ value, format }: { value: Value; format?: Intl.NumberFormat }): ReactNode {
  const text = typeof value === 'number' && format ? format.format(value) : String(value ?? '–');
  return (
    <td
      title={value == null ? 'No value' : String(value)}
      className={cn(
        'max-w-80 truncate px-3.5 py-1.5',
        format && 'text-right tabular-nums',
        value == null && 'text-muted-foreground',
      )}
    >
      <bdi>{text}</bdi>
    </td>
  );
}

/** Lines up a column's decimal points, and leaves years and ids ungrouped. */
function numberFormatOf(name: string, values: Value[]): Intl.NumberFormat | undefined {
  const numbers = values.filter((value) => typeof value === 'number');
  if (numbers.length === 0) return undefined;
  if (numbers.some((value) => value !== 0 && Math.abs(value) < 0.001)) {
    return new Intl.NumberFormat('en-US', { maximumSignificantDigits: 15 });
  }
  const places = numbers.map((value) => String(value).split('.')[1]?.length ?? 0);
  const digits = Math.min(Math.max(...places), 6);
  const isLabel =
    /(^|[ _])(id|no|number|code)$/i.test(name) ||
    numbers.every((value) => Number.isInteger(value) && value >= 1800 && value <= 2200);
  return new Intl.NumberFormat('en-US', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    useGrouping: !isLabel,
  });
}
