import type { Platform } from '@/lib/platform/platform';
import type { Search } from '@/lib/platform/search/types';
import type { Agent } from './agents/fields';
import type { Capability } from './capability';
import type { TreeCache } from './conversations/tree-cache';
import type { Catalog } from './definitions/catalog';
import type { Blobs } from './journal/blobs';
import type { Models } from './models/types';
import type { Signer } from './receipts/signer';
import type { Subagent } from './subagents/types';
import type { Engine } from './turns/engine';

/** What a turn needs, built once for each process. */
export interface Core extends Platform {
  models: Models;
  search: Search;
  agents: Catalog<Agent>;
  subagents: Catalog<Subagent>;
  signer: Signer;
  blobs: Blobs;
  trees: TreeCache;
  capabilities: readonly Capability[];
  engine: Engine;
}
