import { structuredPatch } from 'diff';
import { ToolError } from '@/lib/core/tools/tool';

const mostChangedLines = 3000;

/** The hunks of a unified diff. One that nobody could review is a `ToolError`. */
export function diffOf(before: string, after: string): string {
  const options = { context: 3, maxEditLength: mostChangedLines };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (!patch) {
    throw new ToolError(`That changes over ${mostChangedLines} lines, too many to review at once.`);
  }
  // Between texts that both lack a final newline, the remark would only be noise.
  const isRemarkable =
    before !== '' && after !== '' && before.endsWith('\n') !== after.endsWith('\n');
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines.filter((line) => isRemarkable || !line.startsWith('\\')),
    ])
    .join('\n');
}
