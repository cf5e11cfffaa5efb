'use client';

import { ArrowUp, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/textarea';
import { workflowLimits } from '@/lib/capabilities/workflows/workflow';

interface StepFieldsProps {
  steps: string[];
  onChange: (steps: string[]) => void;
}

export function StepFields({ steps, onChange }: StepFieldsProps): ReactNode {
  const isSingle = steps.length === 1;
  return (
    <div className="flex flex-col gap-2">
      {steps.map((step, index) => (
        <div key={index} className="flex items-start gap-1">
          <Field label={isSingle ? 'What it does' : `Step ${index + 1}`} className="flex-1">
            <Textarea
              required
              maxLength={workflowLimits.step}
              placeholder={isSingle ? 'List my open todos, and say which to do first.' : undefined}
              value={step}
              onChange={({ target }) => onChange(steps.with(index, target.value))}
            />
          </Field>
          {!isSingle && (
            <div className="mt-7 flex flex-col">
              <IconButton
                label={`Move step ${index + 1} up`}
                disabled={index === 0}
                onClick={() => onChange(steps.toSpliced(index, 1).toSpliced(index - 1, 0, step))}
              >
                <ArrowUp />
              </IconButton>
              <IconButton
                label={`Remove step ${index + 1}`}
                onClick={() => onChange(steps.toSpliced(index, 1))}
              >
                <X />
              </IconButton>
            </div>
          )}
        </div>
      ))}
      <Button
        size="sm"
        variant="ghost"
        className="self-start"
        disabled={steps.length >= workflowLimits.steps}
        onClick={() => onChange([...steps, ''])}
      >
        <Plus /> Add a step
      </Button>
    </div>
  );
}
