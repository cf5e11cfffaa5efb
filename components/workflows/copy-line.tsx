import type { ReactNode } from 'react';
import { CopyButton } from '@/components/ui/copy-button';

export function CopyLine({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <div className="flex items-center gap-2 rounded-lg border bg-muted p-1 pl-3">
      <code className="min-w-0 flex-1 font-mono text-xs break-all">{text}</code>
      <CopyButton text={text} label={label} />
    </div>
  );
}
