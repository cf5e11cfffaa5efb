import type { ReactNode } from 'react';
import { SentFiles } from '@/components/files/sent-files';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Notice } from '@/components/ui/notice';
import type { Outgoing } from './chat-state';
import { Bubble } from './user-message';
import { Working } from './working';

interface OutgoingMessageProps {
  message: Outgoing;
  onRetry: () => void;
  onDiscard: () => void;
}

export function OutgoingMessage({ message, onRetry, onDiscard }: OutgoingMessageProps): ReactNode {
  const choices = (
    <div className="flex gap-2">
      <Button size="sm" onClick={onRetry}>
        Send again
      </Button>
      <Button size="sm" variant="ghost" onClick={onDiscard}>
        Discard
      </Button>
    </div>
  );
  return (
    <div>
      <SentFiles files={message.files} />
      <Bubble text={message.text}>
        {message.error && <CopyButton text={message.text} label="Copy message" />}
      </Bubble>
      {message.error ? (
        <Notice tone="danger" title="This message was not sent" action={choices}>
          {message.error}
        </Notice>
      ) : (
        <Working>Sending…</Working>
      )}
    </div>
  );
}
