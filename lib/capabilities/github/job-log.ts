import { stripVTControlCharacters } from 'node:util';
import { cutText } from '@/lib/platform/text';

const keptBytes = 4 * 1024 * 1024;
const longestLine = 500;
const linesAfterError = 3;

/** The end of a log of any size. */
export async function tailOf(log: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of log) {
    chunks.push(chunk);
    size += chunk.length;
    while (size - (chunks[0]?.length ?? 0) >= keptBytes) size -= chunks.shift()?.length ?? 0;
  }
  return Buffer.concat(chunks).toString();
}

/** The lines up to the last error, since what follows is only the runner's clearing up. */
export function excerptOfLog(log: string, count: number): { lines: string; log: string } {
  const all = log.trimEnd().split(/\r?\n/);
  const lastError = all.findLastIndex((line) => line.includes('##[error]'));
  const end = lastError < 0 ? all.length : Math.min(all.length, lastError + 1 + linesAfterError);
  const start = Math.max(0, end - count);
  const shown = all.slice(start, end).map((line) => {
    const plain = stripVTControlCharacters(cutText(line, 4 * longestLine));
    return cutText(plain.replace(/^\uFEFF?\d{4}-[\d-]+T[\d:.]+Z /, ''), longestLine);
  });
  return { lines: `${start + 1}-${end} of ${all.length}`, log: shown.join('\n') };
}
