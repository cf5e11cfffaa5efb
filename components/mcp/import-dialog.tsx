'use client';

import { ClipboardPaste } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { api, useAction } from '@/components/api';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Dialog, DialogClose, DialogFooter } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { Textarea } from '@/components/ui/textarea';
import type { Imported } from '@/lib/capabilities/mcp/import/import-servers';
import { statuses } from './labels';
import { ScopeField } from './server-fields';

const example = `{
  "mcpServers": {
    "wiki": { "url": "https://wiki.example.com/mcp" }
  }
}`;

export function ImportDialog({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const trigger = (
    <Button>
      <ClipboardPaste />
      Import
    </Button>
  );
  return (
    <Dialog title="Import MCP servers" trigger={trigger}>
      <ImportForm isAdmin={isAdmin} />
    </Dialog>
  );
}

function ImportForm({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const [results, setResults] = useState<Imported[] | null>(null);
  const { run, pending, error } = useAction();

  function submit(event: SyntheticEvent<HTMLFormElement>): Promise<boolean> {
    event.preventDefault();
    const body = Object.fromEntries(new FormData(event.currentTarget));
    const send = async (): Promise<void> =>
      setResults((await api<{ data: Imported[] }>('/v1/mcp-servers/import', { body })).data);
    return run(send, { toastError: false });
  }

  if (results) return <Results results={results} />;
  return (
    <form onSubmit={submit} autoComplete="off" className="flex flex-col gap-4">
      <Field
        label="Settings"
        hint={`From a server's README, or from Claude, Cursor or VS Code. ${isAdmin ? 'A command in it runs on this machine at once.' : 'Only an admin can import a server that is a command.'}`}
      >
        <Textarea
          name="config"
          required
          rows={9}
          spellCheck={false}
          className="min-h-40 font-mono"
          placeholder={example}
        />
      </Field>
      {isAdmin && <ScopeField />}
      {error && <Notice tone="danger">{error}</Notice>}
      <DialogFooter className="not-first:mt-1">
        <DialogClose>
          <Button>Cancel</Button>
        </DialogClose>
        <Button type="submit" variant="primary" pending={pending}>
          Import
        </Button>
      </DialogFooter>
    </form>
  );
}

function Results({ results }: { results: Imported[] }): ReactNode {
  return (
    <>
      <ul aria-label="Imported servers" className="divide-y rounded-xl border">
        {results.map(({ name, server, problem, warnings }, index) => {
          const [tone, state] = server
            ? statuses[server.status]
            : (['danger', 'Not attached'] as const);
          return (
            <li key={index} className="space-y-1 px-3.5 py-2.5 wrap-anywhere">
              <p className="flex flex-wrap items-center gap-2 font-medium">
                {name}
                <Badge tone={tone}>{state}</Badge>
              </p>
              {[problem ?? server?.problem, ...warnings].filter(Boolean).map((line) => (
                <p key={line} className="text-[13px] text-muted-foreground">
                  {line}
                </p>
              ))}
            </li>
          );
        })}
      </ul>
      <DialogFooter>
        <DialogClose>
          <Button variant="primary" autoFocus>
            Done
          </Button>
        </DialogClose>
      </DialogFooter>
    </>
  );
}
