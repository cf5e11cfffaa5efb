import type { ReactNode } from 'react';
import { plural } from '@/components/format';
import { Notice } from '@/components/ui/notice';
import type { Origin } from '@/lib/core/definitions/merge';
import type { Refusal } from '@/lib/core/definitions/refusal';

export function RefusedFiles({ refused }: { refused: (Origin<string> & Refusal)[] }): ReactNode {
  if (refused.length === 0) return null;
  return (
    <Notice tone="warning" title={`${plural(refused.length, 'file')} did not load`}>
      <ul className="mt-1 space-y-1.5 text-[13px]">
        {refused.map(({ source, file, line, cause }) => (
          <li key={`${source}/${file}`}>
            <p className="font-mono text-xs">
              {file}, line {line}
            </p>
            {cause}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
