'use client';

import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TokenPicker } from '@/components/ui/token-picker';
import { comparisonWords } from '@/lib/core/policy/describe-rule';
import { comparisons, type Condition } from '@/lib/core/policy/rule';

export const firstCondition: Condition = { on: 'recipients', are: 'outside', domains: [] };

const kinds: [string, Condition][] = [
  ['A recipient is outside', firstCondition],
  ['Every recipient is in', { on: 'recipients', are: 'inside', domains: [] }],
  ['A URL is outside', { on: 'urls', are: 'outside', domains: [] }],
  ['Every URL is in', { on: 'urls', are: 'inside', domains: [] }],
  ['An argument', { on: 'argument', name: '', test: 'is', value: '' }],
];

function keyOf(condition: Condition): string {
  return condition.on === 'argument' ? condition.on : `${condition.on} ${condition.are}`;
}

interface ConditionFieldsProps {
  condition: Condition;
  onChange: (condition: Condition) => void;
  onRemove: () => void;
}

export function ConditionFields({
  condition,
  onChange,
  onRemove,
}: ConditionFieldsProps): ReactNode {
  function switchTo(index: number): void {
    const next = kinds[index]?.[1] ?? condition;
    const keepsDomains = next.on !== 'argument' && condition.on !== 'argument';
    onChange(keepsDomains ? { ...next, domains: condition.domains } : next);
  }

  return (
    <div className="space-y-3 rounded-lg border p-3">
      <div className="flex items-end gap-2">
        <Field label="Only when" className="flex-1">
          <Select
            value={keyOf(condition)}
            onChange={({ target }) => switchTo(target.selectedIndex)}
          >
            {kinds.map(([label, kind]) => (
              <option key={label} value={keyOf(kind)}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <IconButton label="Remove this condition" className="mb-1" onClick={onRemove}>
          <Trash2 />
        </IconButton>
      </div>
      {condition.on === 'argument' ? (
        <div className="grid gap-3 sm:grid-cols-3">
          <Field label="Argument">
            <Input
              value={condition.name}
              placeholder="amount"
              onChange={({ target }) => onChange({ ...condition, name: target.value })}
            />
          </Field>
          <Field label="Test">
            <Select
              value={condition.test}
              onChange={({ target }) =>
                onChange({ ...condition, test: comparisons[target.selectedIndex] ?? 'is' })
              }
            >
              {comparisons.map((test) => (
                <option key={test} value={test}>
                  {comparisonWords[test]}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Value">
            <Input
              value={condition.value}
              onChange={({ target }) => onChange({ ...condition, value: target.value })}
            />
          </Field>
        </div>
      ) : (
        <Field label="Domains">
          <TokenPicker
            values={condition.domains}
            placeholder="acme.com, *.acme.com"
            onChange={(domains) => onChange({ ...condition, domains })}
          />
        </Field>
      )}
    </div>
  );
}
