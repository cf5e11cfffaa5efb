'use client';

import type { ReactNode } from 'react';
import { api } from '@/components/api';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import type { DefinitionList, KindName } from '@/lib/core/definitions/views';
import { definitionRoute } from '../kinds';

interface RestoreButtonProps {
  kind: KindName;
  deleted: DefinitionList['deleted'][number];
}

export function RestoreButton({ kind, deleted }: RestoreButtonProps): ReactNode {
  const { id, number, revision } = deleted;
  const body = { number, revision, note: `Restored from v${number}` };
  return (
    <ConfirmDialog
      title={`Restore ${id}?`}
      description={`The text of v${number} is published again, and is in force from everyone's next turn.`}
      confirmLabel="Restore"
      variant="primary"
      onConfirm={() => api(`${definitionRoute({ kind, id })}/rollback`, { body })}
      trigger={
        <Button size="sm" aria-label={`Restore ${id}`}>
          Restore
        </Button>
      }
    />
  );
}
