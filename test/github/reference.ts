import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Exchange } from '../connections.ts';

// Octokit's own parameter types take any extra key, so GitHub's description is read here as text.
const file = path.join(import.meta.dirname, '../../node_modules/@octokit/openapi-types/types.d.ts');
const types = readFileSync(file, 'utf8').replaceAll(/^ *(\/\*\*|\*).*\n/gm, '');
const operations = types.slice(types.indexOf('export interface operations'));

/** Fixed segments first, so that `/issues/comments/{id}` wins over `/issues/{number}/…`. */
const routes = [...types.matchAll(/^ {2}"(\/[^"]*)": \{\n((?: {4}.*\n)*)/gm)]
  .flatMap(([, route, methods]) =>
    [...methods!.matchAll(/(\w+): operations\["([^"]+)"\]/g)].map(([, method, id]) => ({
      method: method!.toUpperCase(),
      pattern: new RegExp(
        `^${route!.replace('/{path}', '/?[^/]*').replaceAll(/\{\w+\}/g, '[^/]+')}$`,
      ),
      variables: route!.split('{').length,
      id: id!,
    })),
  )
  .toSorted((one, other) => one.variables - other.variables);

export const wire = {
  /** GitHub's id for the operation, such as `issues/create`. */
  nameOf: ({ method, path }: Exchange) =>
    routes.find((route) => route.method === method && route.pattern.test(path))?.id ?? path,
  argumentsOf: ({ query, body }: Exchange): Record<string, unknown> => ({
    ...Object.fromEntries(query),
    ...JSON.parse(body.toString() || '{}'),
  }),
};

/** What GitHub's description does not allow: an unknown operation or argument, or a missing one. */
export function faultsOf(id: string, values: object): string[] {
  const start = operations.indexOf(`\n  "${id}": {`);
  if (start < 0) return [`There is no operation ${id}`];
  const request = operations.slice(start, operations.indexOf('\n    responses:', start));
  const declared = request.replace(/^ {6}path: \{[^}]*\}/m, '');
  const known = [...declared.matchAll(/^ {8,14}(\w+)\??:/gm)].map(([, key]) => key);
  const hasOneShape = /json": \{/.test(declared) || !declared.includes('requestBody');
  const required = hasOneShape ? [...declared.matchAll(/^ {8}(?: {2})?(\w+):/gm)] : [];
  return [
    ...Object.keys(values).flatMap((key) => (known.includes(key) ? [] : `${id} has no ${key}`)),
    ...required.flatMap(([, key = '']) => (key in values ? [] : `${id} needs ${key}`)),
  ];
}
