import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { problemsIn } from '../definitions/check';
import { agentFieldsSchema, agentYaml } from './fields';
import { parseAgent } from './parse';

const parse = (text: string, file = 'helper.yaml') => parseAgent(Buffer.from(text), file);

test('a file needs only instructions, and its tools may be written as a subagent writes them', () => {
  expect(parse('\uFEFFinstructions: Help.\r\ntools: Read, list_todos\r\nicon: x')).toMatchObject({
    id: 'helper',
    value: {
      name: 'helper',
      tools: ['file_read', 'list_todos'],
      subagents: null,
      warnings: ['Line 3: icon is ignored.'],
    },
  });
});

test.each([
  ['tools: [a\nname: b', 3, 'not valid YAML'],
  ['instructions: Again.', 2, 'already set on line 1'],
  ['tools:', 2, 'tools is blank'],
  ['Tool: []', 2, 'Write Tool as tools'],
  ['sub_agents: []', 2, 'as subagents'],
  ['access:\n  roles:\n    - admin\n    - boss', 5, 'access.roles.1'],
  ['access:\n  group: [a]', 2, 'group'],
  ['id: default\naccess: {roles: [admin]}', 3, 'for everyone'],
  ['id: coder', 2, 'another name of the default'],
  ['id: ../up', 2, 'letters, digits'],
  ['name: *nowhere', 1, 'not valid YAML'],
  ['name: &loop [*loop]', 1, 'not valid YAML'],
])('%j is refused at line %i', (text, line, cause) => {
  expect(parse(`instructions: Help.\n${text}`)).toMatchObject({
    refusal: { line, cause: expect.stringContaining(cause) },
  });
});

test('every error is given, each with its line', () => {
  const problems = problemsIn(parse('temperature: 9\ninstructions: Help.\nmax_steps: many'));
  expect(problems).toMatchObject([{ line: 1 }, { line: 3 }]);
});

test('whatever the fields hold, they come back from the file that is written for them', async () => {
  const pieces = fc.constantFrom(
    'a',
    'é',
    ' ',
    '\n',
    '\t',
    '#',
    ': ',
    '- ',
    '---',
    '"',
    "'",
    '|',
    '1',
  );
  const text = fc.array(pieces, { maxLength: 12 }).map((list) => list.join(''));
  const id = fc.constantFrom('a', '1', 'true', '1e3', 'null');
  const given = fc.record({
    id,
    name: text,
    instructions: text,
    starters: fc.array(text, { maxLength: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(given, async (fields) => {
      const { data } = agentFieldsSchema.safeParse(fields);
      fc.pre(data !== undefined);
      expect(parse(agentYaml(data))).toMatchObject({ value: data });
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('any text gives an agent or a refusal', async () => {
  const pieces = fc.constantFrom(
    'id: ',
    'tools: ',
    'instructions: a',
    '\n',
    ' ',
    '[',
    '{',
    '&a ',
    '*a',
    '? ',
    '!!binary ',
    '<<: ',
    '- ',
    '---',
    ':',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 15 }), async (list) => {
      expect(Object.keys(parse(list.join('')))[0]).toMatch(/^(id|refusal)$/);
    }),
    { seed: 7, numRuns: 500 },
  );
  expect(parse(`name: ${'['.repeat(20_000)}`)).toHaveProperty('refusal');
});
