import { z } from 'zod';

export const approvals = ['ask', 'allow', 'deny'] as const;
export const transports = ['auto', 'http', 'sse', 'stdio'] as const;

const maxHeaders = 20;
const maxVariables = 50;

/** Headers that the protocol or the connection sets. */
const reservedHeader =
  /^(host|accept(-encoding)?|connection|content-.*|transfer-encoding|upgrade|expect|mcp-.*)$/i;

export function isReservedHeader(name: string): boolean {
  return reservedHeader.test(name);
}

export const maxNameLength = 32;

// With no `__` inside a name and no `_` at its end, two servers' tools can never share a name.
const name = z
  .string()
  .max(maxNameLength)
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9-]*(_[A-Za-z0-9-]+)*$/,
    'Use letters, digits, hyphens and single underscores, as in team-wiki.',
  );

const url = z
  .url({ protocol: /^https?$/, error: 'Use an address that starts with http:// or https://.' })
  .max(2000)
  .refine((address) => {
    const parsed = URL.parse(address);
    return !parsed?.username && !parsed?.password && !/\{\{|\$\{/.test(address);
  }, 'Put credentials in headers, where they are encrypted, and not in the address.');

const headers = z
  .record(
    z.string(),
    z
      .string()
      .trim()
      .max(8192)
      .regex(/^[ -~]+$/, 'A value is one line of ASCII text.'),
  )
  .superRefine((given, context) => {
    const names = Object.keys(given);
    if (names.length > maxHeaders) context.addIssue(`Give at most ${maxHeaders}.`);
    if (names.some((header) => !/^[\w-]{1,100}$/.test(header))) {
      context.addIssue('A name has only letters, digits and hyphens, as in X-Api-Key.');
    }
    const reserved = names.find(isReservedHeader);
    if (reserved) context.addIssue(`${reserved} is set by Docket itself.`);
  });

const env = z.record(z.string(), z.string().max(8192)).superRefine((given, context) => {
  const names = Object.keys(given);
  if (names.length > maxVariables) context.addIssue(`Give at most ${maxVariables}.`);
  if (names.some((variable) => !/^[A-Z_]\w{0,99}$/i.test(variable))) {
    context.addIssue('A name has only letters, digits and underscores, as in API_KEY.');
  }
});

const args = z
  .array(z.string().max(8192))
  .max(100)
  .refine(
    (given) => !given.some((argument) => /\[secret\]|\{\{\s*secret:/i.test(argument)),
    'Write a hidden value out again. A secret can be named only in the environment.',
  );

const oauth = z
  .object({
    client_id: z.string().trim().min(1).max(500),
    client_secret: z.string().trim().min(1).max(2000),
    scope: z.string().trim().min(1).max(2000),
  })
  .partial();

/** What is stored encrypted. */
export const credentialsSchema = z.object({
  headers: headers.default({}),
  args: args.default([]),
  env: env.default({}),
  oauth: oauth.default({}),
});
export type Credentials = z.infer<typeof credentialsSchema>;

/** `headers`, `args`, `env` and `oauth` each replace all that was there. */
export const serverChangesSchema = z
  .object({
    name,
    url,
    command: z.string().trim().min(1).max(1000),
    cwd: z.string().trim().min(1).max(1000).nullable(),
    transport: z.enum(transports),
    auth: z.enum(['headers', 'oauth']),
    scope: z.enum(['user', 'tenant']),
    approval: z.enum(approvals),
    trust_hints: z.boolean(),
    subagents_only: z.boolean(),
    headers,
    args,
    env,
    oauth,
  })
  .partial();
export type ServerChanges = z.infer<typeof serverChangesSchema>;

export const newServerSchema = serverChangesSchema.extend({ name });
export type NewServer = z.infer<typeof newServerSchema>;

/** A null `approval` follows the server's. */
export const toolRuleSchema = z
  .object({ enabled: z.boolean(), approval: z.enum(approvals).nullable() })
  .partial();
export type ToolRule = z.infer<typeof toolRuleSchema>;

export const acceptanceSchema = z.object({
  changes: z
    .array(z.object({ tool: z.string().max(64), fingerprint: z.string().length(64) }))
    .min(1)
    .max(2000),
});
