import { z } from 'zod';
import { roles } from '@/lib/platform/auth/actor';

export const outcomes = ['allow', 'ask', 'deny'] as const;
export const effects = ['read', 'local', 'external'] as const;
export const comparisons = ['is', 'is_not', 'contains', 'above', 'below'] as const;

const mostRules = 200;

const listOf = <Item>(item: z.ZodType<Item>): z.ZodDefault<z.ZodArray<z.ZodType<Item>>> =>
  z.array(item).max(200).default([]);

const toolPattern = z
  .string()
  .trim()
  .regex(/^([\w-]{1,64}\*?|\*)$/, 'Give a tool’s name, or its start and then *.');

const domain = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((text) => text.replace(/^@/, ''))
  .regex(
    /^(\*\.)?[a-z\d-]{1,63}(\.[a-z\d-]{1,63}){0,10}$/,
    'Give a domain, such as acme.com or *.acme.com.',
  );

const conditionSchema = z.discriminatedUnion('on', [
  z.strictObject({
    on: z.enum(['recipients', 'urls']),
    are: z.enum(['inside', 'outside']),
    domains: z.array(domain).min(1, 'Give at least one domain.').max(200),
  }),
  z
    .strictObject({
      on: z.literal('argument'),
      name: z
        .string()
        .trim()
        .regex(/^[\w-]{1,64}(\.[\w-]{1,64}){0,7}$/, 'Give a name, such as amount or event.title.'),
      test: z.enum(comparisons),
      value: z.string().trim().min(1, 'Give a value.').max(500),
    })
    .refine(({ test, value }) => !/above|below/.test(test) || Number.isFinite(Number(value)), {
      path: ['value'],
      error: 'Give a number.',
    }),
]);

/** A rule covers a call that fits all its parts. An empty list fits anything. */
export const ruleSchema = z.strictObject({
  outcome: z.enum(outcomes),
  tools: listOf(toolPattern),
  categories: listOf(z.string().trim().min(1).max(100)),
  effects: listOf(z.enum(effects)),
  agents: listOf(z.string().trim().min(1).max(200)),
  roles: listOf(z.enum(roles)),
  conditions: z.array(conditionSchema).max(10).default([]),
});

export const policyDraftSchema = z.object({
  rules: z.array(ruleSchema).max(mostRules, `A policy holds ${mostRules} rules at most.`),
  users_may_allow: listOf(toolPattern).describe('The tools that a user may always allow'),
});

export type Rule = z.infer<typeof ruleSchema>;
export type Condition = Rule['conditions'][number];
export type PolicyDraft = z.infer<typeof policyDraftSchema>;
export type Policy = PolicyDraft & { version: number };
