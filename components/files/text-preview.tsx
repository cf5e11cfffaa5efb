import Papa from 'papaparse';
import type { ReactNode } from 'react';
import { Markdown } from '@/components/chat/markdown/markdown';
import { plural } from '@/components/format';
import { DataGrid } from '@/components/tables/data-grid';
import { Skeleton } from '@/components/ui/skeleton';
import { formatSize, megabyte } from '@/lib/core/files/limits';
import type { FileRef } from '@/lib/core/journal/events';
import { PagePreview } from './page-preview';
import { useFileStart } from './use-file-start';

const textBytes = 64 * 1024;
const pageBytes = 5 * megabyte;
const rowsShown = 100;
const columnsShown = 50;

interface Loaded {
  name: string;
  text: string;
  isWhole: boolean;
}

function Footnote({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3.5 py-2 text-xs text-muted-foreground">{children}</p>;
}

function RowsPreview({ name, text, isWhole }: Loaded): ReactNode {
  const [header = [], ...parsed] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const rows = (isWhole ? parsed : parsed.slice(0, -1)).slice(0, rowsShown);
  const columns = header.slice(0, columnsShown).map((title) => ({ name: title }));
  const isAll = isWhole && rows.length === parsed.length && columns.length === header.length;
  const shown = `${plural(rows.length, 'row')} and ${plural(columns.length, 'column')}`;
  return (
    <>
      <DataGrid
        label={`The rows of ${name}`}
        columns={columns}
        rows={rows.map((row) => columns.map((_, index) => row[index]))}
      />
      {!isAll && <Footnote>The first {shown}. Download the file for all of it.</Footnote>}
    </>
  );
}

function WordsPreview({
  name,
  text,
  isWhole,
  isMarkdown,
}: Loaded & { isMarkdown: boolean }): ReactNode {
  return (
    <>
      <div
        role="group"
        aria-label={`The text of ${name}`}
        tabIndex={0}
        className="max-h-80 overflow-auto px-3.5 py-3 -outline-offset-2"
      >
        {isMarkdown ? (
          <Markdown text={text} />
        ) : (
          <pre className="font-mono text-xs leading-5">{text}</pre>
        )}
      </div>
      {!isWhole && (
        <Footnote>The first {formatSize(textBytes)}. Download the file for all of it.</Footnote>
      )}
    </>
  );
}

export function TextPreview({ file, url }: { file: FileRef; url: string }): ReactNode {
  const { name, media_type: type, size } = file;
  const isPage = type === 'text/html' && size <= pageBytes;
  const { text, error } = useFileStart(url, isPage ? pageBytes : textBytes);
  if (error) return <Footnote>There is no preview: {error}</Footnote>;
  if (text === undefined) return <Skeleton className="m-3.5 h-16" />;
  if (isPage) return <PagePreview name={name} html={text} />;
  const loaded = { name, text, isWhole: size <= textBytes };
  if (type === 'text/csv' || type === 'text/tab-separated-values')
    return <RowsPreview {...loaded} />;
  return <WordsPreview {...loaded} isMarkdown={type === 'text/markdown'} />;
}
