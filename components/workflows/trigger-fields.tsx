'use client';

import { type ReactNode, useState } from 'react';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { ScheduleFields } from '@/components/ui/schedule-fields';
import { Select } from '@/components/ui/select';
import { type Trigger, workflowLimits } from '@/lib/capabilities/workflows/workflow';
import { triggerLooks } from './triggers';

interface Props<Value extends Trigger = Trigger> {
  value: Value;
  onChange: (trigger: Trigger) => void;
}

const choices = Object.values(triggerLooks);

export function TriggerFields({ value, onChange, zone }: Props & { zone: string }): ReactNode {
  const hint =
    value.kind === 'webhook' && "Its address and secret are on the workflow's page once you save.";
  return (
    <>
      <Field label="When it runs" hint={hint}>
        <Select
          value={value.kind}
          onChange={({ target }) => onChange(choices[target.selectedIndex]?.blank ?? value)}
        >
          {choices.map(({ label, blank }) => (
            <option key={blank.kind} value={blank.kind}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {value.kind === 'schedule' && (
        <ScheduleFields
          value={value.schedule}
          zone={zone}
          onChange={(schedule) => onChange({ ...value, schedule })}
        />
      )}
      {value.kind === 'mail' && (
        <Field label="Gmail search" hint="Each new message that matches starts one run.">
          <Input
            required
            placeholder="from:billing@example.com has:attachment"
            maxLength={workflowLimits.filter}
            value={value.query}
            onChange={({ target }) => onChange({ ...value, query: target.value })}
          />
        </Field>
      )}
      {value.kind === 'event' && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Minutes before">
            <Input
              type="number"
              required
              min={2}
              max={1440}
              value={value.minutes_before || ''}
              onChange={({ target }) =>
                onChange({ ...value, minutes_before: Number(target.value) })
              }
            />
          </Field>
          <Field label="Only events with this text">
            <Input
              maxLength={workflowLimits.filter}
              value={value.query ?? ''}
              onChange={({ target }) => onChange({ ...value, query: target.value })}
            />
          </Field>
        </div>
      )}
      {(value.kind === 'github' || value.kind === 'slack') && (
        <EventFilter key={value.kind} value={value} onChange={onChange} />
      )}
    </>
  );
}

function EventFilter({
  value,
  onChange,
}: Props<Extract<Trigger, { events: string[] }>>): ReactNode {
  const [typed, setTyped] = useState(value.events.join(', '));
  const isGithub = value.kind === 'github';
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Events" hint="Leave it empty for all that are sent.">
        <Input
          placeholder={isGithub ? 'issues.opened, push' : 'message, reaction_added'}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
            onChange({ ...value, events: target.value.toLowerCase().match(/[^\s,]+/g) ?? [] });
          }}
        />
      </Field>
      <Field
        label="Only events with this text"
        hint={isGithub ? 'Such as a label or a repository.' : "Such as a word or a channel's id."}
      >
        <Input
          maxLength={workflowLimits.filter}
          value={value.contains ?? ''}
          onChange={({ target }) => onChange({ ...value, contains: target.value })}
        />
      </Field>
    </div>
  );
}
