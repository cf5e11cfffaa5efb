import type { ParsedFile } from './folder';
import { isRefused, type Refusal } from './refusal';

export interface Origin<Source> {
  source: Source;
  /** The path inside its folder, or the name that it was uploaded under. */
  file: string;
}

export type Entry<Source, Loaded> = Origin<Source> &
  Loaded & {
    /** What would be in force without it. */
    replaces: Origin<Source> | null;
  };

export interface Merged<Source, Loaded> {
  /** Ordered by name. */
  entries: Entry<Source, Loaded>[];
  refused: (Origin<Source> & Refusal)[];
}

/** A later source wins a name. Within one source, the first file does. */
export function merge<Source, Loaded>(
  sources: [Source, ParsedFile<Loaded>[]][],
  nameOf: (loaded: Loaded) => string,
  lineOfName: (loaded: Loaded) => number | null,
): Merged<Source, Loaded> {
  const byName = new Map<string, Entry<Source, Loaded>>();
  const refused: Merged<Source, Loaded>['refused'] = [];
  for (const [source, files] of sources) {
    for (const { file, parsed } of files) {
      if (isRefused(parsed)) {
        refused.push({ source, file, ...parsed.refusal });
        continue;
      }
      const name = nameOf(parsed);
      const earlier = byName.get(name);
      if (earlier?.source === source) {
        const cause = `The name ${name} is already taken by ${earlier.file}.`;
        refused.push({ source, file, line: lineOfName(parsed) ?? 1, cause });
      } else {
        const replaces = earlier ? { source: earlier.source, file: earlier.file } : null;
        byName.set(name, { source, file, ...parsed, replaces });
      }
    }
  }
  const entries = [...byName.values()].toSorted((left, right) =>
    nameOf(left) < nameOf(right) ? -1 : 1,
  );
  return { entries, refused };
}
