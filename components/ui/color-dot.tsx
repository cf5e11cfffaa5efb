import type { ReactNode } from 'react';
import { cn } from './cn';

const palette = new Map([
  ['red', '#d0493c'],
  ['orange', '#df7a2c'],
  ['yellow', '#d4a017'],
  ['green', '#34986a'],
  ['cyan', '#1d9db3'],
  ['blue', '#2f7fc6'],
  ['purple', '#7461d4'],
  ['pink', '#cc5490'],
]);

export const agentColors = [...palette.keys()];

/** The CSS colour for a subagent's `color`; grey for a name that is not in the palette. */
export function agentColor(name: string | null | undefined): string {
  return palette.get(name?.toLowerCase() ?? '') ?? '#8c897f';
}

export function ColorDot({
  color,
  className,
}: {
  color: string | null | undefined;
  className?: string;
}): ReactNode {
  return (
    <span
      aria-hidden
      className={cn('inline-block size-2 shrink-0 rounded-full', className)}
      style={{ background: agentColor(color) }}
    />
  );
}
