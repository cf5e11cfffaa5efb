import type { Actor } from '@/lib/platform/auth/actor';
import type { Absence, Toolset } from '../capability';
import type { Core } from '../core';
import { policySummary } from '../policy/policy-summary';
import type { ToolCategory } from './tool';

const coreCategory: ToolCategory = { name: 'policy', delegated: false, tools: [policySummary] };

export interface UserTools extends Required<Toolset> {
  /** The tools that depend on the user. Where there are too many, `find_tools` loads them. */
  onDemand: ReadonlySet<string>;
}

/** Every tool that a user has just now, in a fixed order, so that provider caches hit. */
export async function assembleToolset(
  core: Core,
  actor: Actor,
  needed: string[],
): Promise<UserTools> {
  const personal = await Promise.all(
    core.capabilities.flatMap((capability) => capability.toolsFor?.(actor, needed) ?? []),
  );
  const categories = personal.flatMap((toolset) => toolset.categories);
  return {
    categories: [
      coreCategory,
      ...core.capabilities.flatMap((capability) => capability.categories ?? []),
      ...categories,
    ],
    onDemand: new Set(categories.flatMap(({ tools }) => tools.map(({ name }) => name))),
    notices: personal.flatMap((toolset) => toolset.notices),
    absent: personal.flatMap((toolset) => toolset.absent ?? []),
    secrets: personal.flatMap((toolset) => toolset.secrets ?? []),
  };
}

/** Why the user lacks one of these tools, categories or patterns, if a capability has said. */
export function absenceOf({ absent }: UserTools, wanted: string[]): Absence | undefined {
  const covers = (pattern: string, name: string): boolean =>
    pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : pattern === name;
  return absent.find(({ names }) =>
    names.some((name) => wanted.some((one) => covers(name, one) || covers(one, name))),
  );
}
