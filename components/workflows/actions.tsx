'use client';

import { Pause, Play, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { api, type ApiOptions, useAction } from '@/components/api';
import { Button, type ButtonProps, IconButton } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/textarea';
import { type Workflow, workflowLimits } from '@/lib/capabilities/workflows/workflow';

/** Calls a route, then renders the page again. */
export function RouteButton({
  route,
  request = { method: 'POST' },
  ...button
}: ButtonProps & { route: string; request?: Pick<ApiOptions, 'method' | 'body'> }): ReactNode {
  const { run, pending } = useAction();
  return <Button {...button} pending={pending} onClick={() => run(() => api(route, request))} />;
}

export function PauseButton({ workflow: { id, paused } }: { workflow: Workflow }): ReactNode {
  return (
    <RouteButton
      route={`/v1/workflows/${id}`}
      request={{ method: 'PATCH', body: { paused: !paused } }}
    >
      {paused ? <Play /> : <Pause />}
      {paused ? 'Resume' : 'Pause'}
    </RouteButton>
  );
}

/** A workflow whose trigger brings data is tried with a sample of it. */
export function RunButton({ workflow: { id, trigger } }: { workflow: Workflow }): ReactNode {
  const [open, setOpen] = useState(false);
  const [payload, setPayload] = useState('');
  const { run, pending } = useAction();
  const route = `/v1/workflows/${id}/runs`;
  if (trigger.kind === 'manual' || trigger.kind === 'schedule') {
    return (
      <RouteButton variant="primary" route={route}>
        Run now
      </RouteButton>
    );
  }
  async function start(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (await run(() => api(route, { body: { payload } }))) setOpen(false);
  }
  return (
    <Dialog
      title="Run now"
      trigger={<Button variant="primary">Run now</Button>}
      open={open}
      onOpenChange={setOpen}
    >
      <form onSubmit={start}>
        <Field label="Sample data (optional)" hint="In place of what the trigger would bring.">
          <Textarea
            maxLength={workflowLimits.payloadCharacters}
            value={payload}
            onChange={({ target }) => setPayload(target.value)}
          />
        </Field>
        <DialogFooter>
          <Button type="submit" variant="primary" pending={pending}>
            Run
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

export function DeleteButton({ workflow: { id, name } }: { workflow: Workflow }): ReactNode {
  const router = useRouter();
  async function remove(): Promise<void> {
    await api(`/v1/workflows/${id}`, { method: 'DELETE' });
    router.replace('/workflows');
  }
  return (
    <ConfirmDialog
      title={`Delete “${name}”?`}
      description="Runs in progress are stopped. Past runs stay in Receipts, and in the search of your chats."
      confirmLabel="Delete"
      refresh={false}
      onConfirm={remove}
      trigger={
        <IconButton label="Delete" size="icon">
          <Trash2 />
        </IconButton>
      }
    />
  );
}
