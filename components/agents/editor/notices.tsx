import { type ReactNode, useEffect, useRef } from 'react';
import { useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';
import { TextDiff } from './diff';
import { type Conflict, type Editing, savedText } from './use-editing';

export function Notices({ editing }: { editing: Editing }): ReactNode {
  const { view, conflict, isRestored, revert } = editing;
  if (conflict) return <ConflictNotice editing={editing} conflict={conflict} />;
  return (
    <>
      {isRestored && (
        <Notice tone="info" action={<Button onClick={revert}>Discard them</Button>}>
          The changes that you had not saved in this tab are back.
        </Notice>
      )}
      {view.draft?.stale && (
        <Notice tone="warning" title="The draft began from an earlier version">
          What is in force has changed since. Publishing shows what the draft would replace.
        </Notice>
      )}
      {view.file?.changed && (
        <Notice tone="warning" title={`${view.file.path} has changed`}>
          {view.version} is in force in its place. Compare the two under Versions.
        </Notice>
      )}
    </>
  );
}

function ConflictNotice({
  editing,
  conflict,
}: {
  editing: Editing;
  conflict: Conflict;
}): ReactNode {
  const { run, pending } = useAction();
  const box = useRef<HTMLDivElement>(null);
  const { view, text, settle } = editing;
  const { theirs } = conflict;
  const changed = theirs?.changed;

  useEffect(() => {
    box.current?.scrollIntoView({ block: 'center' });
  }, []);

  return (
    <Notice
      ref={box}
      role="alert"
      tone="warning"
      title={`${changed?.name ?? 'Another admin'} ${theirs ? 'changed' : 'deleted'} ${view.name} while you were editing`}
    >
      <div className="space-y-2.5">
        <p>
          Nothing of yours was saved, and your text is still in the editor.{' '}
          {changed && (
            <>
              Their change is from <Time value={changed.at} />. Saving yours would change their text
              like this:
            </>
          )}
        </p>
        {theirs && <TextDiff before={savedText(theirs)} after={text} />}
        <div className="flex flex-wrap gap-2">
          <Button size="sm" disabled={pending} onClick={() => run(() => settle('mine'))}>
            {theirs ? 'Keep my text' : 'Save my text as a new draft'}
          </Button>
          {theirs && (
            <Button size="sm" disabled={pending} onClick={() => run(() => settle('theirs'))}>
              Use their text
            </Button>
          )}
        </div>
      </div>
    </Notice>
  );
}
