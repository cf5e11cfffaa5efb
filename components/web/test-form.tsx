'use client';

import { type ReactNode, useState } from 'react';
import { api, useAction } from '@/components/api';
import { plural } from '@/components/format';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import type { WebTest } from '@/lib/capabilities/web/admin';

function Outcome({ ok, message, results }: WebTest): ReactNode {
  if (!ok) {
    return (
      <Notice tone="danger" title="It did not work">
        {message}
      </Notice>
    );
  }
  return (
    <Notice role="status" tone="success" title={`It works: ${plural(results.length, 'page')}`}>
      {results.slice(0, 3).map(({ title, url }) => (
        <p key={url}>{title}</p>
      ))}
      {message && <p className="text-[13px]">{message}</p>}
    </Notice>
  );
}

export function WebTestForm(): ReactNode {
  const { run, pending } = useAction();
  const [text, setText] = useState('history of the bicycle');
  const [outcome, setOutcome] = useState<WebTest>();

  async function test(): Promise<void> {
    setOutcome(undefined);
    const body = /^\s*https?:\/\//i.test(text) ? { url: text } : { query: text };
    setOutcome(await api<WebTest>('/v1/web-settings/test', { body }));
  }

  return (
    <form
      aria-label="Test the web tools"
      className="space-y-3 border-t p-4"
      onSubmit={(event) => {
        event.preventDefault();
        void run(test, { refresh: false });
      }}
    >
      <Field
        label="Try the saved settings"
        hint="Words to search for, or a page’s address to read."
      >
        <div className="flex gap-2">
          <Input required value={text} onChange={({ target }) => setText(target.value)} />
          <Button type="submit" pending={pending}>
            Test
          </Button>
        </div>
      </Field>
      {outcome && <Outcome {...outcome} />}
    </form>
  );
}
