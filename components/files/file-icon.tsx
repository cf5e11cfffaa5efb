import { File, FileCode, FileImage, FileSpreadsheet, FileText } from 'lucide-react';
import type { ReactNode } from 'react';

const icons = [
  [/^image\//, FileImage],
  [/csv|tab-separated|spreadsheet|excel/, FileSpreadsheet],
  [/html|json|\/xml/, FileCode],
  [/^text\/|pdf|wordprocessing/, FileText],
] as const;

export function FileIcon({ mediaType }: { mediaType: string }): ReactNode {
  const Icon = icons.find(([pattern]) => pattern.test(mediaType))?.[1] ?? File;
  return <Icon className="size-4 shrink-0 text-muted-foreground" />;
}
