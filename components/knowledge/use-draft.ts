import { useState } from 'react';
import { z } from 'zod';

const textSchema = z.object({ title: z.string(), content: z.string() });
const draftSchema = textSchema.extend({
  /** What the page was when this draft started from it. */
  base: textSchema.extend({ revision: z.number() }),
});
export type Draft = z.infer<typeof draftSchema>;

interface DraftState {
  draft: Draft;
  isRestored: boolean;
  change: (changes: Partial<Draft>) => void;
  discard: () => void;
}

/** Storage may be full or turned off. The editor then works on, with no copy to come back to. */
export function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

/** An edit in progress, kept for as long as the tab is, so that a reload or a stray click loses nothing. */
export function useDraft(name: string, fresh: Draft): DraftState {
  const key = `wiki draft ${name}`;
  const [kept] = useState(() =>
    withStorage((storage) => draftSchema.safeParse(JSON.parse(storage.getItem(key) ?? '0')).data),
  );
  const [draft, setDraft] = useState(kept ?? fresh);
  return {
    draft,
    isRestored: kept !== undefined,
    change(changes) {
      const next = { ...draft, ...changes };
      setDraft(next);
      withStorage((storage) => storage.setItem(key, JSON.stringify(next)));
    },
    discard: () => withStorage((storage) => storage.removeItem(key)),
  };
}
