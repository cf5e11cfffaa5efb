import type { Platform } from '@/lib/platform/platform';
import type { Core } from '../core';
import { createCatalog, createHeadReader } from '../definitions/catalog';
import { subagentKind } from '../subagents/kind';
import { agentKind } from './kind';

export function createCatalogs(platform: Platform): Pick<Core, 'agents' | 'subagents'> {
  const { agentsDir, subagentsDir } = platform.config;
  const readHeads = createHeadReader(platform.db);
  return {
    agents: createCatalog(platform, readHeads, agentKind, agentsDir),
    subagents: createCatalog(platform, readHeads, subagentKind, subagentsDir),
  };
}
