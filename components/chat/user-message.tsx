import { Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api';
import { Button, IconButton } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { MessageInput, messageFormClasses } from './message-input';
import { useTurnActions } from './turn-actions';

/** What the user wrote, as plain text, with `children` in a row below it. */
export function Bubble({ text, children }: { text: string; children?: ReactNode }): ReactNode {
  return (
    <div className="group flex flex-col items-end gap-1">
      {text.trim() && (
        <p
          dir="auto"
          className="max-w-[85%] rounded-2xl rounded-br-md bg-selected/60 px-4 py-2.5 text-[15px] leading-6 wrap-anywhere whitespace-pre-wrap"
        >
          {text}
        </p>
      )}
      <div className="flex min-h-7 flex-wrap items-center justify-end gap-x-1">{children}</div>
    </div>
  );
}

interface MessageProps {
  turnId: string;
  text: string;
}

function MessageEditor({
  turnId,
  text,
  onClose,
}: MessageProps & { onClose: () => void }): ReactNode {
  const { branch } = useTurnActions();
  const { run, pending } = useAction();
  const [edited, setEdited] = useState(text);
  const isEmpty = edited.trim() === '';
  return (
    <form
      className={`${messageFormClasses} mb-4`}
      onKeyDown={({ key, nativeEvent }) =>
        key === 'Escape' && !nativeEvent.isComposing && onClose()
      }
      onSubmit={(event) => {
        event.preventDefault();
        if (!pending && !isEmpty) void run(() => branch(turnId, edited));
      }}
    >
      <MessageInput aria-label="Edit your message" value={edited} onChange={setEdited} />
      <div className="flex flex-wrap items-center justify-end gap-2 p-2 pl-4">
        <p className="flex-1 basis-56 text-xs text-muted-foreground">
          This starts a new branch. The old one is kept, and nothing it did is undone.
        </p>
        <Button size="sm" onClick={onClose}>
          Cancel
        </Button>
        <Button size="sm" type="submit" variant="primary" pending={pending} disabled={isEmpty}>
          Save and send
        </Button>
      </div>
    </form>
  );
}

export function UserMessage({
  children,
  ...message
}: MessageProps & { children: ReactNode }): ReactNode {
  const [editing, setEditing] = useState(false);
  if (editing) return <MessageEditor {...message} onClose={() => setEditing(false)} />;
  return (
    <Bubble text={message.text}>
      <div className="flex opacity-0 transition-opacity group-hover:opacity-100 focus-within:opacity-100 pointer-coarse:opacity-100">
        {message.text && <CopyButton text={message.text} label="Copy message" />}
        <IconButton label="Edit" onClick={() => setEditing(true)}>
          <Pencil />
        </IconButton>
      </div>
      {children}
    </Bubble>
  );
}
