import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Ruling } from '../journal/events';
import { describeRule } from './describe-rule';
import { applyRules } from './match-rules';
import { outcomes, ruleSchema } from './rule';

const ruling: Ruling = {
  tool: 'gmail_send_message',
  category: 'gmail',
  effect: 'external',
  agents: ['sales', 'gmail'],
  role: 'member',
  preset: 'ask',
};

function decide(rules: object[], { to = [] as string[], input = {} } = {}) {
  const policy = { version: 1, users_may_allow: [], rules: rules.map((r) => ruleSchema.parse(r)) };
  const targets = to.map((value) => ({ kind: 'address' as const, value }));
  return applyRules(policy, { ruling, input, targets }).outcome;
}

test.each([
  [{ tools: ['gmail_*'] }, { tools: ['gmail'] }],
  [{ categories: ['Gmail'] }, { categories: ['slack'] }],
  [{ effects: ['local', 'external'] }, { effects: ['read'] }],
  [{ agents: ['sales'] }, { agents: ['default'] }],
  [
    { agents: ['gmail'], roles: ['member'] },
    { agents: ['gmail'], roles: ['admin'] },
  ],
])('%j covers the call, and %j does not', (covering, other) => {
  expect(decide([{ outcome: 'deny', ...covering }])).toBe('deny');
  expect(decide([{ outcome: 'deny', ...other }])).toBe('ask');
});

test.each([
  [['ann@acme.com', 'BO@EU.Acme.com'], 'allow'],
  [['ann@acme.com', 'eve@evil.test'], 'deny'],
  [['eve@notacme.com'], 'deny'],
  [['ann@acme.com.evil.test'], 'deny'],
  [['eve@evil.test, ann@acme.com'], 'deny'],
  [['"eve@evil.test"@acme.com'], 'deny'],
  [[], 'ask'],
])('mail to %j is decided: %s', (to, outcome) => {
  const where = (are: string) => [{ on: 'recipients', are, domains: ['@Acme.com', '*.acme.com'] }];
  const rules = [
    { outcome: 'allow', conditions: where('inside') },
    { outcome: 'deny', conditions: where('outside') },
  ];
  expect(decide(rules, { to })).toBe(outcome);
});

test.each([
  [[{ amount: 5 }, { amount: '99' }], 'allow'],
  [[{ amount: 5 }, { amount: 500 }], 'ask'],
  [[{ amount: 5 }, { amount: 5000 }], 'deny'],
  [[{ amount: '5,000' }], 'deny'],
  [[], 'ask'],
])('the lines %j are decided: %s', (lines, outcome) => {
  const amount = (test: string, value: string) => [
    { on: 'argument', name: 'lines.amount', test, value },
  ];
  const rules = [
    { outcome: 'allow', conditions: amount('below', '100') },
    { outcome: 'deny', conditions: amount('above', '1000') },
  ];
  expect(decide(rules, { input: { lines } })).toBe(outcome);
});

test('the strictest rule wins, in any order', async () => {
  const strictest = fc.property(
    fc.array(fc.constantFrom(...outcomes), { minLength: 1 }),
    (list) => {
      const expected = outcomes.findLast((outcome) => list.includes(outcome));
      return decide(list.map((outcome) => ({ outcome }))) === expected;
    },
  );
  await fc.assert(strictest, { seed: 7 });
});

test('a rule reads as a sentence', () => {
  const words = (rule: object) => describeRule(ruleSchema.parse(rule));
  const conditions = [{ on: 'recipients', are: 'outside', domains: ['acme.com'] }];
  expect(words({ outcome: 'deny', tools: ['gmail_*'], roles: ['member'], conditions })).toBe(
    'Deny any gmail_… tool for members when a recipient is outside acme.com.',
  );
  expect(words({ outcome: 'ask', tools: ['*'], effects: ['external'] })).toBe(
    'Ask before any tool that acts outside Docket.',
  );
});
