import { diffArrays } from 'diff';
import { linesOf, maxEditLength } from '@/lib/platform/diff';

export { diffOf } from '@/lib/platform/diff';

/** Lines `from` up to `to` of the base, and what stands there now. */
interface Edit {
  from: number;
  to: number;
  lines: string[];
}

export const conflictMarks = {
  mine: '<<<<<<< Yours',
  between: '=======',
  theirs: '>>>>>>> Theirs',
};

function editsOf(base: string[], changed: string[]): Edit[] {
  const changes = diffArrays(base, changed, { maxEditLength });
  if (!changes) return [{ from: 0, to: base.length, lines: changed }];
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const to = added ? at : at + value.length;
    const last = edits.at(-1);
    const lines = added ? value : [];
    if (added || removed) {
      if (last?.to === at) Object.assign(last, { to, lines: [...last.lines, ...lines] });
      else edits.push({ from: at, to, lines });
    }
    at = to;
  }
  return edits;
}

function applyEdits(base: string[], from: number, to: number, edits: Edit[]): string[] {
  const starts = [from, ...edits.map((edit) => edit.to)];
  const edited = edits.flatMap((edit, index) => [
    ...base.slice(starts[index], edit.from),
    ...edit.lines,
  ]);
  return [...edited, ...base.slice(starts.at(-1), to)];
}

/** Both sides' edits of `base`. Where they touch the same lines, both versions stay, between marks. */
export function merge(
  base: string,
  mine: string,
  theirs: string,
): { text: string; conflicts: number } {
  const lines = linesOf(base);
  const myEdits = editsOf(lines, linesOf(mine));
  const all = [...myEdits, ...editsOf(lines, linesOf(theirs))];
  const regions: { from: number; to: number; edits: Edit[] }[] = [];
  for (const edit of all.toSorted((one, other) => one.from - other.from)) {
    const last = regions.at(-1);
    if (last && (edit.from < last.to || edit.from === last.from)) {
      last.to = Math.max(last.to, edit.to);
      last.edits.push(edit);
    } else regions.push({ from: edit.from, to: edit.to, edits: [edit] });
  }

  let conflicts = 0;
  const merged = regions.map(({ from, to, edits }): Edit => {
    const sides = Map.groupBy(edits, (edit) => myEdits.includes(edit));
    const versionOf = (isMine: boolean): string[] =>
      applyEdits(lines, from, to, sides.get(isMine) ?? []);
    const [ours, others] = [versionOf(true), versionOf(false)];
    if (!sides.has(true)) return { from, to, lines: others };
    if (!sides.has(false) || ours.join('\n') === others.join('\n'))
      return { from, to, lines: ours };
    conflicts += 1;
    const marks = conflictMarks;
    return { from, to, lines: [marks.mine, ...ours, marks.between, ...others, marks.theirs] };
  });
  return { text: applyEdits(lines, 0, lines.length, merged).join('\n'), conflicts };
}
