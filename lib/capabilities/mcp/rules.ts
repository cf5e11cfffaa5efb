import type { Actor } from '@/lib/platform/auth/actor';
import type { KnownTool, ListedTool, Server } from './schema';
import { isPrivileged } from './servers';

export type Rule = Pick<KnownTool, 'enabled' | 'approval' | 'fingerprints'>;

/** How a tool is treated just now. */
export interface Ruling {
  enabled: boolean;
  effect: 'read' | 'external';
  approval: Server['approval'];
  /** It is no longer what was accepted, so nothing lets it run unasked. */
  changed: boolean;
}

export function isChanged(tool: ListedTool, rule: Rule | undefined): boolean {
  return tool.problem === null && rule?.fingerprints.includes(tool.fingerprint) === false;
}

export function rulingOf(
  server: Server,
  actor: Actor,
  tool: ListedTool,
  rule: Rule | undefined,
): Ruling {
  const changed = isChanged(tool, rule);
  const chosen = server.approval === 'deny' ? 'deny' : (rule?.approval ?? server.approval);
  const isTrusted = server.trustHints && isPrivileged(server, actor) && tool.readOnly;
  const onlyReads = isTrusted || tool.method === 'resources/list';
  return {
    enabled: tool.problem === null && rule?.enabled !== false,
    // A tool that only reads is never asked about.
    effect: onlyReads && !changed && rule?.approval !== 'ask' ? 'read' : 'external',
    approval: changed && chosen === 'allow' ? 'ask' : chosen,
    changed,
  };
}
