import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { KindName } from '@/lib/core/definitions/views';
import { type Fields, readFields } from './fields';

const subagent = `---
# Owned by the travel team
name: trips
description: Use when: a trip is planned
Context: it has dates
disallowed-tools:   Bash
tools:
  - list_todos # to see what is booked
  - create_todo

# Read by another program
x-owner: {team:   travel}
color: green # as on the board
---

Plan it.

---
tools: not a key
`;

const agent = `id: desk
name:    Desk   # shown in chat
instructions: |
  Answer.
  # Not a comment

# Reviewed in May
tools: &shared [todos]
skills: *shared
access:
  roles: [admin] # for now
x-unknown: 1
`;

function fieldsOf(kind: KindName, text: string): Fields {
  const fields = readFields(kind, text);
  if (!fields) throw new Error(`The form cannot read:\n${text}`);
  return fields;
}

test('a change to front matter that is not valid YAML rewrites only its own key', () => {
  const fields = fieldsOf('subagent', subagent);
  expect(fields.with('tools', ['list_todos', '*'])).toBe(subagent.replace('create_todo', '"*"'));
  expect(fields.with('color', '#aabbcc')).toBe(subagent.replace('green', '"#aabbcc"'));
  expect(fields.with('color', undefined)).toBe(subagent.replace('color: green ', ''));
  expect(fields.with('disallowedTools', ['grep'])).toBe(subagent.replace('  Bash', '[grep]'));
  expect(fields.with('description', 'Trips')).toBe(subagent.replace(/Use when.*dates/s, 'Trips'));
  expect(fields.with('skills', [])).toBe(subagent.replace('board\n', 'board\nskills: []\n'));
  expect(fields.withBody('Go.')).toBe(subagent.replace(/Plan it.*/s, 'Go.\n'));
  expect([5, 8, 19].map((line) => fields.keyAt(line))).toEqual(['description', 'tools', undefined]);
});

test("a change to an agent keeps comments, anchors and keys that the form doesn't know", () => {
  const fields = fieldsOf('agent', agent);
  expect(fields.get('skills')).toEqual(['todos']);
  expect(fields.with('tools', ['todos', 'web'])).toBe(agent.replace('[todos]', '[todos, web]'));
  expect(fields.with('temperature', 0.5)).toBe(`${agent}temperature: 0.5\n`);
  expect(fields.with('instructions', 'Ask.\n')).toBe(agent.replace(/Answer.*comment/s, 'Ask.'));
  expect(fields.with('access', { roles: ['admin'], groups: [], users: ['7'] })).toBe(
    agent.replace('now\n', 'now\n  users: ["7"]\n'),
  );
});

test('keys in braces can be changed, and a broken text has no form', () => {
  const changed = fieldsOf('agent', '{"id": "a", "name": "A"}').with('name', 'B');
  expect(['id', 'name'].map((key) => fieldsOf('agent', changed).get(key))).toEqual(['a', 'B']);
  expect(readFields('agent', 'id: [a')).toBeNull();
  expect(readFields('subagent', '---\nname: a')).toBeNull();
});

test('whatever is typed into a field reads back, and changes no other', async () => {
  const pieces = ['a', ' ', '\n', ': ', '#', '---', '"', "'", '|', '- ', '[', '*', 'tools:', 'é'];
  const typed = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((all) => all.join(''));
  const cases = [
    ['subagent', subagent, 'description'],
    ['agent', agent, 'name'],
  ] as const;
  await fc.assert(
    fc.property(typed, fc.constantFrom(...cases), (value, [kind, text, key]) => {
      const before = fieldsOf(kind, text);
      const after = fieldsOf(kind, before.with(key, value.trim()));
      expect(after.get(key)).toBe(value.trim());
      expect(after.get('tools')).toEqual(before.get('tools'));
      expect(after.body).toBe(before.body);
    }),
    { seed: 7, numRuns: 100 },
  );
});
