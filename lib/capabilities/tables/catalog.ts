import { listFiles } from '@/lib/core/files/workspace';
import { isToolError, type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { isTableFile, mayName, namesOfSheets, tableNameOf } from './names';
import { overridesOf } from './overrides';
import type { LoadedSheet } from './reader/load.mjs';
import type { Loaded, TableFile, TableStore } from './store';

export interface FoundTable {
  /** As it was asked for. */
  name: string;
  file: TableFile;
  loaded: Loaded;
  index: number;
  sheet: LoadedSheet;
}

export interface Lookup {
  tables: FoundTable[];
  /** Says why that name is not among them, and what there is. */
  explain(name: string): ToolError;
}

/** SQLite attaches no more. */
const maxFilesInQuery = 10;
const namesInError = 30;

export async function tableFilesOf(context: ToolContext): Promise<TableFile[]> {
  return (await listFiles(context.core.db, context)).filter(({ path }) => isTableFile(path));
}

/** Reads only the files that these words can name. A word that names no table is passed over. */
export async function lookUp(
  store: TableStore,
  context: ToolContext,
  words: string[],
): Promise<Lookup> {
  const files = await tableFilesOf(context);
  const wanted = files.filter(({ path }) =>
    words.some((word) => mayName(word.toLowerCase(), path)),
  );
  if (wanted.length > maxFilesInQuery) {
    throw new ToolError(`One query reads at most ${maxFilesInQuery} files.`);
  }
  const matches: FoundTable[] = [];
  const failures = new Map<string, ToolError>();
  const known = new Map(files.map(({ path }) => [path, [tableNameOf(path)]]));
  for (const file of wanted) {
    try {
      const overrides = overridesOf(context.path, file.content);
      const loaded = await store.load(context.actor, file, overrides, context.signal);
      const names = namesOfSheets(file.path, loaded.sheets);
      known.set(
        file.path,
        names.map(([usual]) => usual),
      );
      for (const [index, sheet] of loaded.sheets.entries()) {
        const asked = words.filter((word) => names[index]?.includes(word.toLowerCase()));
        matches.push(...asked.map((name) => ({ name, file, loaded, index, sheet })));
      }
    } catch (error) {
      if (!isToolError(error)) throw error;
      failures.set(file.path, error);
    }
  }

  const byName = Map.groupBy(matches, ({ name }) => name.toLowerCase());
  const rivalsOf = (name: string): string[] => [
    ...new Set(byName.get(name.toLowerCase())?.map(({ file }) => file.path)),
  ];
  return {
    tables: matches.filter(({ name }) => rivalsOf(name).length === 1),
    explain(name) {
      const rivals = rivalsOf(name).map((path) => `"${path}"`);
      if (rivals.length > 1) {
        return new ToolError(`${name} names several files. Write ${rivals.join(' or ')} for it.`);
      }
      const failed = [...failures].find(([path]) => mayName(name.toLowerCase(), path));
      return failed?.[1] ?? new ToolError(`There is no table named ${name}. ${listTables(known)}`);
    },
  };
}

function listTables(known: Map<string, string[]>): string {
  if (known.size === 0)
    return 'This chat has no CSV, TSV or XLSX file. Ask the user to attach one.';
  const all = [...known].map(([path, names]) => `${names.join(', ')} (${path})`);
  const more = all.length > namesInError ? `; and ${all.length - namesInError} more` : '';
  return `The tables are: ${all.slice(0, namesInError).join('; ')}${more}.`;
}
