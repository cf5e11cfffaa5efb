'use client';

import { X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { Input } from './input';

interface TokenPickerProps {
  values: string[];
  onChange: (values: string[]) => void;
  /** Offered while typing. Anything else can be typed too. */
  suggestions?: { value: string; hint?: string }[];
  placeholder?: string;
}

/** A list of short names, inside a Field. Enter, a comma or leaving the box adds what was typed. */
export function TokenPicker({
  values,
  onChange,
  suggestions = [],
  placeholder,
}: TokenPickerProps): ReactNode {
  const listId = useId();
  const [text, setText] = useState('');

  function add(typed: string): void {
    const added = typed.split(',').flatMap((part) => part.trim() || []);
    if (added.length > 0) onChange([...new Set([...values, ...added])]);
    setText('');
  }

  return (
    <div className="space-y-1.5">
      <Input
        value={text}
        list={listId}
        placeholder={placeholder}
        autoComplete="off"
        spellCheck={false}
        onChange={({ target: { value }, nativeEvent }) => {
          const isTyped =
            nativeEvent instanceof InputEvent && nativeEvent.inputType !== 'insertReplacementText';
          if (!isTyped || value.includes(',')) add(value);
          else setText(value);
        }}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
          event.preventDefault();
          add(text);
        }}
        onBlur={() => add(text)}
      />
      <datalist id={listId}>
        {suggestions
          .filter(({ value }) => !values.includes(value))
          .map(({ value, hint }) => (
            <option key={value} value={value} label={hint} />
          ))}
      </datalist>
      {/* Its room is kept, or a chip added on leaving the box would move the button being clicked. */}
      <ul className="flex min-h-6 flex-wrap gap-1">
        {values.map((value) => (
          <li key={value} className="flex max-w-full items-center rounded-md bg-muted pl-2">
            <span className="truncate font-mono text-xs">{value}</span>
            <button
              type="button"
              aria-label={`Remove ${value}`}
              className="grid size-6 shrink-0 place-items-center rounded-md text-muted-foreground hover:text-foreground"
              onClick={() => onChange(values.filter((other) => other !== value))}
            >
              <X className="size-3" />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
