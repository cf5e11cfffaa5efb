import { Info } from 'lucide-react';
import type { ReactNode } from 'react';

/** What was guessed or left out in reading a file. */
export function Guesses({ guesses }: { guesses: string[] }): ReactNode {
  if (guesses.length === 0) return null;
  return (
    <div className="flex gap-2.5 bg-info-soft px-3.5 py-2.5 text-[13px]">
      <Info className="mt-0.5 size-4 shrink-0 text-info" />
      <div className="min-w-0 space-y-1 wrap-anywhere">
        {guesses.map((guess) => (
          <p key={guess}>{guess}</p>
        ))}
        <p className="text-muted-foreground">
          If that is wrong, tell the assistant, and it reads the file again.
        </p>
      </div>
    </div>
  );
}
