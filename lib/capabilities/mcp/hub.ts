import type { Capability } from '@/lib/core/capability';
import type { Core } from '@/lib/core/core';
import type { Catalog } from './catalog';
import type { Sessions } from './sessions';

/** What one process holds of MCP. Routes and turns share it, so a command is started only once. */
export interface Hub {
  core: Core;
  catalog: Catalog;
  sessions: Sessions;
  closing: AbortSignal;
  /** False where `DOCKET_MCP_STDIO` is off. */
  runsCommands: boolean;
}

export interface McpCapability extends Capability {
  hub(): Hub;
}

export function hubOf({ capabilities }: Core): Hub {
  const mcp = capabilities.find((one): one is McpCapability => one.name === 'mcp');
  if (!mcp) throw new Error('The runtime has no MCP capability.');
  return mcp.hub();
}
