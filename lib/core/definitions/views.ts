import { z } from 'zod';
import type { Origin } from './merge';
import type { Refusal } from './refusal';

export const kindNames = ['agent', 'subagent'] as const;
export type KindName = (typeof kindNames)[number];

/** Each wins over the one before. */
export type Source = 'shipped' | 'folder' | 'database';

export interface Problem {
  /** An error keeps it from being published or tried. */
  severity: 'error' | 'warning';
  /** From 1. Null where it is about the whole file. */
  line: number | null;
  message: string;
}

/** Who did something, and when. */
export interface Stamp {
  user_id: string;
  name: string;
  at: string;
}

export interface DefinitionItem {
  kind: KindName;
  /** An agent's id, or a subagent's name. */
  id: string;
  name: string;
  description: string;
  color: string | null;
  /** Rises with every change. Send it back with the next one. It is 0 until the first. */
  revision: number;
  /** What receipts call the one in force: `v3`, or its file's hash. Null if it is only a draft. */
  version: string | null;
  source: Source | null;
  disabled: boolean;
  /** The file that it comes from, or can be reset to. `changed`: since the last publish over it. */
  file: { source: Source; path: string; changed: boolean } | null;
  has_draft: boolean;
  changed: Stamp | null;
}

export interface DefinitionList {
  data: DefinitionItem[];
  /** Files that did not load. */
  refused: (Origin<Source> & Refusal)[];
  /** Rolling one back to `number` restores it. */
  deleted: { id: string; number: number; revision: number; changed: Stamp }[];
}

export interface DefinitionView extends DefinitionItem {
  /** The Markdown or YAML in force. */
  text: string | null;
  /** `stale`: what is in force is no longer what the draft was started from. */
  draft: { text: string; saved: Stamp; stale: boolean } | null;
  /** Of the draft, or with none, of what is in force. */
  problems: Problem[];
}

export interface VersionItem {
  number: number;
  version: string;
  note: string;
  published: Stamp;
  live: boolean;
}

export interface VersionView extends VersionItem {
  text: string;
}

export interface DiffView {
  from: string;
  to: string;
  /** The hunks of a unified diff. Empty if the two are the same. */
  diff: string;
}

export interface Validation<Value = unknown> {
  valid: boolean;
  problems: Problem[];
  /** What the text comes to, if it loads. */
  parsed: Value | null;
}

export interface ImportResult {
  file: string;
  id: string | null;
  status: 'published' | 'drafted' | 'unchanged' | 'skipped' | 'refused';
  problems: Problem[];
}

const revision = z.int().min(0).describe('The revision that you last saw. Any other is a 409');
const text = z.string().describe("A subagent's Markdown, or an agent's YAML");
const note = z.string().trim().max(500).default('');
const id = z.string().min(1).max(64);
const flag = z.stringbool().default(false);
const reference = z.string().regex(/^(draft|live|file|v?[1-9]\d{0,8})$/, {
  error: 'Give a version such as v3, or draft, live or file.',
});

export const createSchema = z.object({ text });
export const validateSchema = z.object({ text, id: id.optional() });
export const draftSchema = z.object({ text, revision });
export const publishSchema = z.object({ revision, note, text: text.optional() });
export const rollbackSchema = z.object({ revision, note, number: z.int32().min(1) });
export const resetSchema = z.object({ revision });
export const disableSchema = z.object({ disabled: z.boolean(), revision: revision.optional() });
export const duplicateSchema = z.object({ id });
export const revisionQuerySchema = z.object({ revision: z.coerce.number().int().min(0) });
export const diffQuerySchema = z.object({ from: reference, to: reference });
export const exportQuerySchema = z.object({ version: reference.optional() });
export const importQuerySchema = z.object({
  filename: z.string().max(255).default(''),
  publish: flag.describe('Publish each at once, in place of saving it as a draft'),
  replace: flag.describe('Also take those whose names exist already'),
});
