import { structuredPatch } from 'diff';

/** Comparing takes time by the square of this. Past it, the whole text counts as replaced. */
export const maxEditLength = 1000;

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

function terminated(text: string): string {
  return text === '' ? '' : `${text}\n`;
}

/** The hunks of a unified diff, or nothing if the texts are the same. */
export function diffOf(before: string, after: string): string {
  const options = { context: 2, maxEditLength };
  const patch = structuredPatch('', '', terminated(before), terminated(after), '', '', options);
  const removed = linesOf(before).map((line) => `-${line}`);
  const added = linesOf(after).map((line) => `+${line}`);
  const whole = { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length };
  return (patch?.hunks ?? [{ ...whole, lines: [...removed, ...added] }])
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ])
    .join('\n');
}
