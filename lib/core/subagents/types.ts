import { z } from 'zod';
import type { Refused } from '../definitions/refusal';

const names = z.array(z.string());

export const subagentSchema = z.object({
  name: z.string(),
  description: z.string(),
  instructions: z.string(),
  /** Names and patterns as declared, aliases mapped. Null means the executor's, less `Delegate`. */
  tools: names.nullable(),
  /** Names and patterns that it never gets, whatever else it declares. */
  disallowedTools: names,
  /** Servers whose tools it gets, on top of `tools`. */
  mcpServers: names,
  skills: names,
  /** As declared. `Models.match` resolves it. */
  model: z.string().nullable(),
  color: z.string().nullable(),
  seesConversation: z.boolean(),
  /** `v3`, a draft's `draft-` and hash, or a digest of its file. */
  version: z.string(),
  warnings: names,
});

export type Subagent = z.infer<typeof subagentSchema>;

export interface Loaded {
  subagent: Subagent;
  markdown: string;
}

export type Parsed = Loaded | Refused;
