'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useTransition } from 'react';
import { useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { DialogClose, DialogFooter } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { editorPage, type Named } from './kinds';

interface DraftFormProps {
  submitLabel: string;
  create: () => Promise<Named>;
  children: ReactNode;
}

/** The form of a dialog that makes a new draft, and then opens it. */
export function DraftForm({ submitLabel, create, children }: DraftFormProps): ReactNode {
  const router = useRouter();
  const { run, pending, error } = useAction();
  const [opening, startOpening] = useTransition();

  async function createAndOpen(): Promise<void> {
    const page = editorPage(await create());
    startOpening(() => router.push(page));
  }

  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        void run(createAndOpen, { toastError: false, refresh: false });
      }}
    >
      {children}
      {error && <Notice tone="danger">{error}</Notice>}
      <DialogFooter>
        <DialogClose>
          <Button>Cancel</Button>
        </DialogClose>
        <Button type="submit" variant="primary" pending={pending || opening}>
          {submitLabel}
        </Button>
      </DialogFooter>
    </form>
  );
}
