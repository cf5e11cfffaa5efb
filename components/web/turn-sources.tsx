import type { ReactNode } from 'react';
import { sourcesOf } from '@/lib/capabilities/web/sources';
import type { TurnState } from '@/lib/core/journal/state';
import { SourceLink } from './source-link';

/** What an answer rests on, whichever agent did the reading. */
export function TurnSources({ turn }: { turn: TurnState }): ReactNode {
  const sources = sourcesOf(turn);
  if (sources.length === 0) return null;
  return (
    <div className="@container">
      <p className="mb-1.5 text-xs text-muted-foreground">Sources</p>
      <ul aria-label="Web sources" className="grid grid-cols-1 gap-2 @md:grid-cols-2">
        {sources.map(({ title, url, wasRead }) => (
          <li key={url} className="overflow-hidden rounded-xl border bg-card">
            <SourceLink title={title} url={url} detail={wasRead ? 'Read' : 'Search result only'} />
          </li>
        ))}
      </ul>
    </div>
  );
}
