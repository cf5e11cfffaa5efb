import { Workflow } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Payloads } from '@/lib/core/journal/events';

function indented(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return text;
  }
}

/** Says that the user did not send the turn's message themselves, and shows what came with it. */
export function StartedBy({ accepted }: { accepted: Payloads['turn_accepted'] }): ReactNode {
  const { started_by: starter, data } = accepted;
  if (!starter && !data) return null;
  return (
    <div className="mb-2 flex flex-col items-end gap-1 text-xs text-muted-foreground">
      {starter && (
        <p className="wrap-anywhere">
          <Workflow className="mr-1.5 inline size-3.5" />
          Started by the {starter.kind}{' '}
          <Link href={starter.href} prefetch={false} className="underline">
            {starter.name}
          </Link>
        </p>
      )}
      {data && (
        <details className="w-full max-w-[85%]">
          <summary className="cursor-pointer py-1 text-right">
            Data from {data.source}, not from you
          </summary>
          <pre
            tabIndex={0}
            className="mt-1 max-h-72 overflow-y-auto rounded-lg border bg-muted p-3 font-mono leading-5 wrap-anywhere whitespace-pre-wrap text-foreground"
          >
            {indented(data.text)}
          </pre>
        </details>
      )}
    </div>
  );
}
