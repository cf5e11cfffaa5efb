import { type ReactNode, useState } from 'react';
import { api } from '@/components/api';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { DefinitionItem } from '@/lib/core/definitions/views';
import { DraftForm } from './draft-form';
import { definitionRoute, idHint, kindWords } from './kinds';

interface DuplicateDialogProps {
  item: DefinitionItem;
  onClose: () => void;
}

export function DuplicateDialog({ item, onClose }: DuplicateDialogProps): ReactNode {
  const [id, setId] = useState(`${item.id.slice(0, 59)}-copy`);
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Duplicate ${item.name}`}
      description={`The copy starts as a draft, from ${item.version ? 'the version in force' : 'the saved draft'}.`}
    >
      <DraftForm
        submitLabel="Duplicate"
        create={() => api(`${definitionRoute(item)}/duplicate`, { body: { id: id.trim() } })}
      >
        <Field label={`${kindWords[item.kind].idLabel} of the copy`} hint={idHint}>
          <Input
            required
            maxLength={64}
            value={id}
            onChange={({ target }) => setId(target.value)}
          />
        </Field>
      </DraftForm>
    </Dialog>
  );
}
