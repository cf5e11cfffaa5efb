import { useEffect, useState } from 'react';
import { api, errorMessage } from '@/components/api';
import type { Problem, Validation } from '@/lib/core/definitions/views';
import { collectionRoute, type Named } from '../kinds';

const pauseMs = 300;

export interface Check {
  /** Of the text that was last checked. */
  problems: Problem[];
  isCurrent: boolean;
  failure?: string;
}

/** Has the server check the text whenever typing pauses. */
export function useCheck({ kind, id }: Named, text: string): Check {
  const [last, setLast] = useState<{ text?: string; problems: Problem[]; failure?: string }>({
    problems: [],
  });

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => {
      api<Validation>(`${collectionRoute(kind)}/validate`, { body: { text, id }, signal }).then(
        ({ problems }) => setLast({ text, problems }),
        (error: unknown) => {
          if (!signal.aborted) setLast({ text, problems: [], failure: errorMessage(error) });
        },
      );
    }, pauseMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [kind, id, text]);

  return { problems: last.problems, isCurrent: last.text === text, failure: last.failure };
}
