import { excerpt } from '@/lib/platform/text';
import type { Sheet } from './table';

const maxColumns = 40;
const maxSheets = 8;

/** What the model is told of an attached file, in a few hundred tokens however large that is. */
export function noteOf(sheets: Sheet[]): string {
  const rest = sheets.slice(maxSheets).map(({ name }) => name);
  const hasGuesses = sheets.some(({ guesses }) => guesses.length > 0);
  return [
    ...sheets.slice(0, maxSheets).map(describe),
    rest.length > 0 && `More tables: ${rest.join(', ')}.`,
    'Take every figure from query_table, which reads all the rows.',
    hasGuesses &&
      'Tell the user of a guess that bears on the answer. describe_table overrides one.',
  ]
    .filter(Boolean)
    .join('\n');
}

function describe({ name, sheet, columns, row_count, preview, guesses }: Sheet): string {
  const shown = columns.slice(0, maxColumns).map((column) => {
    const value = preview.map((row) => row[column.name]).find((one) => one !== null);
    const example =
      column.type === 'text' && value ? ` like ${JSON.stringify(excerpt(String(value), 30))}` : '';
    return `${JSON.stringify(column.name)} ${column.type}${column.unit ? ` in ${column.unit}` : ''}${example}`;
  });
  if (columns.length > maxColumns) shown.push(`and ${columns.length - maxColumns} more`);
  const origin = sheet === undefined ? '' : ` (sheet ${JSON.stringify(sheet)})`;
  const heading = `Table ${name}${origin}, ${row_count} rows: ${shown.join(', ')}.`;
  return [heading, ...guesses].join('\n');
}
