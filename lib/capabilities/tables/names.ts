import type { LoadedSheet } from './reader/load.mjs';
import type { Sheet } from './table';

/** SQLite's keywords that people give to files, and that cannot stand unquoted as a name. */
const reserved =
  /^(all|case|check|commit|default|delete|group|in|index|insert|join|limit|on|order|primary|references|returning|select|set|table|to|transaction|union|unique|update|values)$/;
const token =
  /'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[^]*?\*\/|[\p{L}\p{M}\p{N}_]+/gu;

export function isTableFile(path: string): boolean {
  return /\.(csv|tsv|tab|xlsx|xlsm|xls)$/i.test(path);
}

function slug(text: string): string {
  const words = text
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('_') ?? '';
}

/** `Sales 2024.csv` is `sales_2024`, which needs no quotes. */
export function tableNameOf(path: string): string {
  const name = slug(path.replace(/\.[^./]+$/, '')) || 'data';
  return /^(\d|sqlite_)/.test(name) || reserved.test(name) ? `t_${name}` : name;
}

/** Whether the name can be one of this file's tables. That takes no reading of the file. */
export function mayName(name: string, path: string): boolean {
  const bases = [tableNameOf(path), path.toLowerCase()];
  const hasSheets = /\.xls.?$/i.test(path);
  return bases.some((base) => name === base || (hasSheets && name.startsWith(`${base}_`)));
}

/** For each sheet, its usual name and then the others that it answers to, all in lower case. */
export function namesOfSheets(path: string, sheets: LoadedSheet[]): [string, ...string[]][] {
  const [plain, exact] = [tableNameOf(path), path.toLowerCase()];
  const taken = new Set<string>();
  return sheets.map(({ sheet }, index) => {
    if (sheet === undefined) return [plain, exact];
    let suffix = slug(sheet) || 'sheet';
    while (taken.has(suffix)) suffix += `_${index + 1}`;
    taken.add(suffix);
    const own = [`${plain}_${suffix}`, `${exact}_${suffix}`] as const;
    return index === 0 ? [plain, exact, ...own] : [...own];
  });
}

export function nameSheets(path: string, sheets: LoadedSheet[]): Sheet[] {
  const names = namesOfSheets(path, sheets);
  return sheets.map((sheet, index) => ({ name: names[index]?.[0] ?? '', ...sheet }));
}

/** Every word of the statement that could name a table, as it is spelled. It guards nothing. */
export function wordsOf(sql: string): string[] {
  const words = (sql.match(token) ?? [])
    .filter((word) => !/^(--|\/\*)/.test(word))
    .map((word) => (/^["'`[]/.test(word) ? word.slice(1, -1).replaceAll('""', '"') : word));
  // SQLite ignores the case of ASCII letters only.
  const folded = words.map((word) => word.replaceAll(/[A-Z]+/g, (part) => part.toLowerCase()));
  return [...new Set(folded)];
}
