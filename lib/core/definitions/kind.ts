import type { Actor } from '@/lib/platform/auth/actor';
import { excerpt } from '@/lib/platform/text';
import type { Core } from '../core';
import type { FileFormat } from './folder';
import type { KindName } from './views';

export interface Versioned {
  name: string;
  description: string;
  color?: string | null;
  version: string;
  /** What parsing had to say. One that is about a line starts with "Line N: ". */
  warnings: string[];
}

export interface Definition<Value> {
  id: string;
  value: Value;
  text: string;
}

/** A warning about one key of a definition. */
export interface Remark {
  key: string;
  message: string;
}

/** All that agents and subagents differ in, as far as drafts and versions go. */
export interface Kind<Value extends Versioned = Versioned> extends FileFormat<Definition<Value>> {
  name: KindName;
  /** The key that holds its id. */
  idKey: string;
  extension: string;
  mediaType: string;
  /** The text of a copy. */
  renamed(text: string, id: string): string;
  /** What it declares, and will not get on this installation. */
  remarks(core: Core, actor: Actor, value: Value): Promise<Remark[]>;
}

/** Nothing, if nothing is missing. */
export function remarkOnMissing(key: string, problem: string, missing: string[]): Remark[] {
  const message = `${problem}: ${excerpt(missing.join(', '), 500)}.`;
  return missing.length > 0 ? [{ key, message }] : [];
}

export function versionName(number: number): string {
  return `v${number}`;
}
