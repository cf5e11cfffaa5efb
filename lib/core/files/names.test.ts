import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isToolError } from '../tools/tool';
import { freeName, tidyFileName, workspacePath } from './names';

const awkward = fc.string({
  unit: fc.constantFrom(
    'a',
    '.',
    '..',
    '/',
    '\\',
    ' ',
    '\0',
    '\ud83d',
    '😀',
    'é'.repeat(90),
    '.csv',
  ),
});

test('any name becomes one that a workspace takes as it is, numbered or not', async () => {
  const property = fc.asyncProperty(awkward, async (given) => {
    const name = tidyFileName(given);
    const next = freeName(name, (taken) => taken === name);
    expect([name, next].map(workspacePath)).toEqual([name, next]);
    expect(name).toMatch(/^[^/]+$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(tidyFileName(`C:\\me\\${'é'.repeat(300)}.csv`)).toMatch(/^é+\.csv$/);
});

test('a path stays inside the workspace, or is refused', async () => {
  const property = fc.asyncProperty(awkward, async (given) => {
    const path = await Promise.try(() => workspacePath(given)).catch((error: unknown) => error);
    return typeof path === 'string' ? !/^\/|(^|\/)\.\.?(\/|$)|\0/.test(path) : isToolError(path);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(workspacePath('/workspace/./a//b/../c')).toBe('a/c');
  expect(() => workspacePath('/workspace/../a')).toThrow('outside the workspace');
});
