'use client';

import { Ban, CirclePlay, Copy, Download, Ellipsis, Eraser, Trash2, Undo2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { api, useAction } from '@/components/api';
import { IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { defaultAgentId } from '@/lib/core/agents/fields';
import type { DefinitionItem, DefinitionView } from '@/lib/core/definitions/views';
import { DuplicateDialog } from './duplicate-dialog';
import { definitionRoute } from './kinds';

/** Sends a request that carries the revision last seen. Its answer is null if nothing is left. */
export type Change = (
  request: (revision: number) => Promise<DefinitionView | null>,
  options?: { dropsText?: boolean },
) => Promise<unknown>;

type Removal = 'discard' | 'reset' | 'delete';

interface DefinitionMenuProps {
  item: DefinitionItem;
  /** The editor's own. A list sends the revision that it shows. */
  change?: Change;
}

export function DefinitionMenu({ item, change }: DefinitionMenuProps): ReactNode {
  const router = useRouter();
  const { run } = useAction();
  const [open, setOpen] = useState<Removal | 'duplicate'>();
  const { kind, id, name, disabled, file, version } = item;
  const route = definitionRoute(item);

  const send: Change =
    change ??
    ((request) =>
      request(item.revision).catch((error: unknown) => {
        router.refresh();
        throw error;
      }));

  const toggle = (): Promise<unknown> =>
    send((revision) => api(route, { method: 'PATCH', body: { disabled: !disabled, revision } }));

  const removals = [
    {
      key: 'discard' as const,
      applies: item.has_draft && version !== null,
      Icon: Eraser,
      label: 'Discard the draft',
      title: `Discard the draft of ${name}?`,
      description: 'What was not published is lost. The version in force stays as it is.',
      request: (revision: number) =>
        api<DefinitionView | null>(`${route}/draft?revision=${revision}`, { method: 'DELETE' }),
    },
    {
      key: 'reset' as const,
      applies: file !== null && item.source === 'database',
      Icon: Undo2,
      label: 'Reset to the file',
      title: `Reset ${name} to its file?`,
      description: `${file?.path} is in force from everyone's next turn. What was not published is lost, and the versions stay.`,
      request: (revision: number) => api<DefinitionView>(`${route}/reset`, { body: { revision } }),
    },
    {
      key: 'delete' as const,
      applies: file === null,
      Icon: Trash2,
      label: 'Delete',
      title: `Delete ${name}?`,
      description: version
        ? 'Nobody can use it from their next turn. Any draft is lost. Its last version can be restored from the list.'
        : 'Its draft is lost.',
      request: (revision: number) =>
        api(`${route}?revision=${revision}`, { method: 'DELETE' }).then(() => null),
    },
  ].filter(({ applies }) => applies);
  const removal = removals.find(({ key }) => key === open);
  const canToggle = disabled || (version !== null && !(kind === 'agent' && id === defaultAgentId));

  return (
    <>
      <Menu
        trigger={
          <IconButton label={`Actions for ${name}`} size="icon">
            <Ellipsis />
          </IconButton>
        }
      >
        <MenuItem onSelect={() => setOpen('duplicate')}>
          <Copy />
          Duplicate
        </MenuItem>
        <MenuItem asChild>
          <a href={`${route}/export`} download>
            <Download />
            Export
          </a>
        </MenuItem>
        {canToggle && (
          <MenuItem
            onSelect={() =>
              run(toggle, { success: `${name} is ${disabled ? 'enabled' : 'disabled'}.` })
            }
          >
            {disabled ? <CirclePlay /> : <Ban />}
            {disabled ? 'Enable' : 'Disable'}
          </MenuItem>
        )}
        {removals.length > 0 && <MenuSeparator />}
        {removals.map(({ key, Icon, label }) => (
          <MenuItem key={key} danger onSelect={() => setOpen(key)}>
            <Icon />
            {label}
          </MenuItem>
        ))}
      </Menu>
      {open === 'duplicate' && <DuplicateDialog item={item} onClose={() => setOpen(undefined)} />}
      {removal && (
        <ConfirmDialog
          open
          onOpenChange={() => setOpen(undefined)}
          title={removal.title}
          description={removal.description}
          confirmLabel={removal.label}
          onConfirm={() =>
            send(removal.request, { dropsText: true }).finally(() => setOpen(undefined))
          }
        />
      )}
    </>
  );
}
