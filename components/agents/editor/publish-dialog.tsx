import { type ReactNode, useState } from 'react';
import { api, isApiError, useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Dialog, DialogClose, DialogFooter } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { DefinitionView } from '@/lib/core/definitions/views';
import { definitionRoute } from '../kinds';
import type { Editing } from './use-editing';

interface PublishDialogProps {
  editing: Editing;
  verb: string;
  subject: string;
  description: string;
  /** The text to publish, or the number of the version to publish again. */
  what: { text: string } | { number: number };
  trigger: ReactNode;
  /** The changes that it makes. */
  children: ReactNode;
}

export function PublishDialog({
  editing,
  verb,
  subject,
  what,
  children,
  ...dialog
}: PublishDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [note, setNote] = useState('');
  const { run, pending } = useAction();
  const { view, change } = editing;
  const route = `${definitionRoute(view)}/${'text' in what ? 'publish' : 'rollback'}`;

  async function publish(): Promise<void> {
    try {
      await change((revision) => api<DefinitionView>(route, { body: { ...what, note, revision } }));
      setNote('');
      setOpen(false);
    } catch (error) {
      // The page behind explains a conflict. The note is kept for the next try.
      if (isApiError(error) && error.status === 409) setOpen(false);
      throw error;
    }
  }

  return (
    <Dialog
      {...dialog}
      title={`${verb} ${subject}?`}
      open={open}
      onOpenChange={setOpen}
      className="max-w-3xl"
    >
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          void run(publish, { success: `${view.name} is published.` });
        }}
      >
        {children}
        <Field label="Note" hint="Shown in the list of versions.">
          <Input maxLength={500} value={note} onChange={({ target }) => setNote(target.value)} />
        </Field>
        <DialogFooter>
          <DialogClose>
            <Button>Cancel</Button>
          </DialogClose>
          <Button type="submit" variant="primary" pending={pending}>
            {verb}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
