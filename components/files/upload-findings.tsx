import type { ReactNode } from 'react';
import { TablePreview } from '@/components/tables/table-preview';
import { Notice } from '@/components/ui/notice';
import type { UploadView } from '@/lib/core/files/uploads';

/** What was found in an upload: its table, or why it is none. */
export function UploadFindings({ upload }: { upload: UploadView }): ReactNode {
  if (typeof upload.table_error !== 'string') return <TablePreview table={upload.table} />;
  return (
    <Notice tone="info" title={`${upload.name} could not be read as a table`}>
      {upload.table_error}
    </Notice>
  );
}
