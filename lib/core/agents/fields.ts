import { stringify } from 'yaml';
import { z } from 'zod';
import { roles } from '@/lib/platform/auth/actor';

export const defaultAgentId = 'default';

/** Earlier clients send these as `agent_id`. */
export const otherNamesOfDefault: readonly string[] = ['coder', 'researcher', 'analyst'];

export const reasoningEfforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'] as const;

function listOf(most: number, length = 200): z.ZodArray<z.ZodString> {
  return z.array(z.string().trim().min(1).max(length), 'Give a list, as in [one, two].').max(most);
}

function unset<Schema extends z.ZodType>(schema: Schema): z.ZodDefault<z.ZodNullable<Schema>> {
  return schema.nullable().default(null);
}

const accessSchema = z.strictObject({
  roles: z.array(z.enum(roles)).max(roles.length).default([]),
  groups: listOf(200).default([]),
  users: listOf(1000).default([]),
});

/** An agent as its YAML file and `POST /v1/agents` give it. A list that is null sets no limit. */
export const agentFieldsSchema = z.object({
  id: z
    .string('Give it an id.')
    .regex(
      /^[A-Za-z\d][\w.-]{0,63}$/,
      'Give up to 64 letters, digits, hyphens, dots or underscores.',
    )
    .refine((id) => !otherNamesOfDefault.includes(id), 'It is another name of the default agent.'),
  name: z.string('Give it a name.').trim().min(1, 'Give it a name.').max(100),
  description: z.string().trim().max(500).default(''),
  instructions: z
    .string('Say what it should do.')
    .trim()
    .min(1, 'Say what it should do.')
    .max(100_000),
  model: unset(z.string().trim().min(1).max(300)),
  temperature: unset(z.number().min(0).max(2)),
  max_output_tokens: unset(z.int().min(16).max(1_000_000)),
  reasoning_effort: unset(z.enum(reasoningEfforts)),
  max_steps: unset(z.int().min(1).max(1000)),
  tools: unset(listOf(500)),
  subagents: unset(listOf(1000)),
  skills: unset(listOf(200)),
  knowledge: unset(listOf(500)).describe(
    'The ids of the documents and wiki pages that it may read',
  ),
  starters: listOf(6, 300).default([]),
  access: unset(accessSchema).describe('Who may use it, if not everyone'),
});

export const agentSchema = agentFieldsSchema.extend({
  /** `v3`, a draft's `draft-` and hash, or a digest of its file. */
  version: z.string(),
  warnings: z.array(z.string()),
});

export type AgentFields = z.infer<typeof agentFieldsSchema>;

/** A configuration of the executor. */
export type Agent = z.infer<typeof agentSchema>;

export function agentYaml(fields: AgentFields): string {
  const { description, starters } = fields;
  const written = {
    ...fields,
    description: description || null,
    starters: starters.length > 0 ? starters : null,
  };
  const given = Object.entries(written).filter(([, value]) => value !== null);
  return stringify(Object.fromEntries(given), { lineWidth: 0, aliasDuplicateObjects: false });
}
