import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { TracedTarget } from '@/lib/core/journal/events';
import { revealHidden } from './fields';

export function isMarked({ origin }: TracedTarget): boolean {
  return origin !== 'user';
}

function describeOrigin({ origin, source, kind }: TracedTarget): string {
  if (origin === 'model') return 'composed by the assistant, not from you';
  const isInText = origin === 'text' && kind === 'address';
  return `from ${isInText ? 'the text of ' : ''}${source}, not from you`;
}

export function OriginMark({ target }: { target: TracedTarget | undefined }): ReactNode {
  if (!target) return null;
  return (
    <Badge
      tone={target.origin === 'field' ? 'neutral' : 'warning'}
      className="inline box-decoration-clone whitespace-normal"
    >
      {describeOrigin(target)}
    </Badge>
  );
}

/** The recipients and URLs that the user did not give. */
export function TargetRows({ targets }: { targets: TracedTarget[] }): ReactNode {
  const marked = targets.filter(isMarked);
  if (marked.length === 0) return null;
  return (
    <div className="space-y-1 text-[13px] wrap-anywhere">
      {marked.map((target) => (
        <p key={target.kind + target.value}>
          {revealHidden(target.value)} <OriginMark target={target} />
        </p>
      ))}
    </div>
  );
}
