'use client';

import { type ReactNode, useState } from 'react';
import { api, useAction } from '@/components/api';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/textarea';
import type { AllowedHosts } from '@/lib/platform/net/allowed-hosts';

interface AllowedHostsFormProps {
  saved: AllowedHosts;
  examples: string;
}

export function AllowedHostsForm({ saved, examples }: AllowedHostsFormProps): ReactNode {
  const { run, pending, error } = useAction();
  const [text, setText] = useState(saved.hosts.join('\n'));
  const isFixed = saved.from_environment;
  return (
    <form
      aria-label="Private addresses"
      className="flex flex-col gap-4 p-4"
      onSubmit={(event) => {
        event.preventDefault();
        const body = { hosts: text.split(/[\s,]+/).filter(Boolean) };
        void run(() => api('/v1/allowed-hosts', { method: 'PUT', body }), {
          success: 'Saved the allowed hosts',
          toastError: false,
        });
      }}
    >
      <Field
        label="Allowed hosts"
        hint={isFixed ? 'Set by DOCKET_ALLOWED_HOSTS.' : `One on a line, such as ${examples}.`}
        error={error?.replaceAll(/hosts\.\d+: /g, '')}
      >
        <Textarea
          className="font-mono"
          spellCheck={false}
          autoCapitalize="none"
          disabled={isFixed}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      {!isFixed && (
        <Button type="submit" variant="primary" className="self-end" pending={pending}>
          Save allowed hosts
        </Button>
      )}
    </form>
  );
}
