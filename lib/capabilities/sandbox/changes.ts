import type { Entry } from '@/lib/core/files/workspace';
import type { Left } from './execute';
import type { Change } from './results';

/** What to commit, and what to tell of it. Folders are kept, but are not news. */
export function changesOf(
  before: Entry[],
  after: Left[],
): { put: Left[]; remove: string[]; told: Change[] } {
  const old = new Map(before.map((entry) => [entry.path, entry]));
  const left = new Set(after.map(({ path }) => path));
  const put = after.filter(({ path, kind, executable, content }) => {
    const was = old.get(path);
    return (
      was?.kind !== kind || was.executable !== executable || was.content.sha256 !== content.sha256
    );
  });
  const gone = before.filter(({ path }) => !left.has(path));
  const told = [
    ...put.filter(isNews).map(({ path, content }): Change => ({
      path,
      change: old.has(path) ? 'changed' : 'created',
      size: content.size,
    })),
    ...gone.filter(isNews).map(({ path }): Change => ({ path, change: 'deleted' })),
  ];
  return { put, remove: gone.map(({ path }) => path), told };
}

function isNews({ kind }: Left): boolean {
  return kind !== 'folder';
}
