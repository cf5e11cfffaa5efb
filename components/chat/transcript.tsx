import { useMemo, useState, useTransition, type ReactNode } from 'react';
import { plural } from '@/components/format';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { isCutShort, type PathEntry, standingEffects } from '@/lib/core/conversations/tree';
import { type ChatState, currentTurn } from './chat-state';
import { forksOf } from './forks';
import { StandingEffects } from './standing-effects';
import { TurnView } from './turn-view';
import { UndoScope } from './undo';

/** A long chat opens with this many turns, and the rest on request. */
const turnsShownAtFirst = 40;

// Earlier turns are laid out and painted only near the screen. That clips them, hence the padding.
const turnClasses = '-m-2 p-2 [contain-intrinsic-height:auto_16rem]';

interface TranscriptProps extends Pick<ChatState, 'tree' | 'drafts'> {
  path: PathEntry[];
}

export function Transcript({ tree, path, drafts }: TranscriptProps): ReactNode {
  const [hidden, setHidden] = useState(Math.max(0, path.length - turnsShownAtFirst));
  const [revealing, startRevealing] = useTransition();
  const forks = useMemo(() => forksOf(tree), [tree]);
  const effects = useMemo(() => standingEffects(tree, path), [tree, path]);
  const current = currentTurn(tree);
  const first = Math.min(hidden, Math.max(0, path.length - turnsShownAtFirst));

  return (
    <UndoScope tree={tree}>
      {first > 0 && (
        <Button
          size="sm"
          className="self-center"
          pending={revealing}
          onClick={() => startRevealing(() => setHidden(0))}
        >
          Show {plural(first, 'earlier turn')}
        </Button>
      )}
      {path.slice(first).map((entry, index, shown) => {
        const { turn } = entry;
        return (
          <div
            key={turn.id}
            className={cn(
              turnClasses,
              index < shown.length - turnsShownAtFirst && '[content-visibility:auto]',
            )}
          >
            <TurnView
              turn={turn}
              drafts={drafts[turn.id]}
              cutAt={isCutShort(entry) ? entry.through : null}
              isLast={entry === path.at(-1)}
              isBehind={turn.status === 'queued' && turn !== current}
              versions={forks.versions.get(turn.id)}
              endings={forks.endings.get(turn.id)}
            />
          </div>
        );
      })}
      <StandingEffects effects={effects} />
    </UndoScope>
  );
}
