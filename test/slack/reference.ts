import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const dist = path.join(import.meta.dirname, '../../node_modules/@slack/web-api/dist');
const folder = path.join(dist, 'types/request');

/** By name, the text of each declaration among the official client's request types. */
const declarations = new Map<string, string>();
for (const file of readdirSync(folder).filter((name) => name.endsWith('.d.ts'))) {
  const text = readFileSync(path.join(folder, file), 'utf8').replaceAll(/\/\*\*[^]*?\*\//g, '');
  for (const one of text.split(/^(?:export )?(?:interface|type) (?=\w)/m).slice(1)) {
    const name = /^\w+/.exec(one)![0];
    declarations.set(`${file} ${name}`, one);
    if (!declarations.has(name) || file === 'common.d.ts') declarations.set(name, one);
  }
}

function keysOf(name: string, file: string, seen = new Set<string>()): string[] {
  const text = declarations.get(`${file} ${name}`) ?? declarations.get(name);
  if (!text || seen.has(name)) return [];
  seen.add(name);
  const own = [...text.matchAll(/^ {4}(\w+)\??:/gm)].map(([, key]) => key!);
  // What it extends or joins, and not the types of its properties.
  const parts = text.replaceAll(/^ {4}.*$/gm, '').match(/\b[A-Z]\w+/g) ?? [];
  return [...own, ...parts.flatMap((part) => keysOf(part, file, seen))];
}

/** What the client's types do not know of a request: its method, or some of its arguments. */
export function faultsOf(method: string, values: object): string[] {
  const parts = method.split('.');
  const name = `${parts.map((part) => part[0]!.toUpperCase() + part.slice(1)).join('')}Arguments`;
  if (!declarations.has(name)) return [`There is no method ${method}`];
  const known = keysOf(name, `${parts[0]}.d.ts`);
  return Object.keys(values).flatMap((key) =>
    known.includes(key) ? [] : `${method} has no ${key}`,
  );
}
