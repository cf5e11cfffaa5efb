import type { ModelMessage } from 'ai';
import type { Owner } from '@/lib/platform/auth/actor';
import { notFound } from '@/lib/platform/errors';
import { sha256 } from '@/lib/platform/crypto/hash';
import type { JsonObject } from '@/lib/platform/json';
import { findTurn, loadTree } from '../conversations/load';
import { pathTo } from '../conversations/tree';
import type { Core } from '../core';
import type { HistoryEdits } from '../journal/events';
import { historyOf } from './history';
import { digestOf, joinSections, renderMessages } from './render';

export interface OfferedTool {
  name: string;
  description: string;
  input_schema: JsonObject;
}

export interface RebuiltPrompt extends HistoryEdits {
  model: string;
  system: string;
  tools: OfferedTool[];
  messages: ModelMessage[];
  estimated_tokens: number;
  digest: string;
  /** Whether this is, to the byte, what was journaled as sent. */
  verified: boolean;
}

/** What the model saw at one step: rebuilt from the journal alone, with no hook run again. */
export async function rebuildPrompt(
  core: Core,
  owner: Owner,
  turnId: string,
  seq: number,
): Promise<RebuiltPrompt> {
  const { conversation } = await findTurn(core.db, owner, turnId);
  const tree = await loadTree(core.db, owner, conversation.id);
  const runs = Object.values(tree[turnId]?.turn.runs ?? {});
  const [found] = runs.flatMap((run) =>
    run.steps.filter((step) => step.prompt.seq === seq).map(({ prompt }) => ({ run, prompt })),
  );
  if (!found) throw notFound('That step');

  const { model, dropped, shortened, withdrawn, estimated_tokens, digest, through } = found.prompt;
  const scope = { tenantId: owner.tenantId, conversationId: conversation.id };
  const sections = await Promise.all(
    found.prompt.system.map((hash) => core.blobs.get(scope, hash)),
  );
  const tools = await core.blobs.get(scope, found.prompt.tools);
  const blocks = historyOf(pathTo(tree, turnId, through), found.run.id);
  const messages = renderMessages(blocks, found.prompt, model);
  const rebuilt = digestOf(
    sections.map((section) => sha256(section)),
    sha256(tools),
    messages,
  );
  return {
    model,
    system: joinSections(sections),
    tools: JSON.parse(tools),
    messages,
    dropped,
    shortened,
    withdrawn,
    images: found.prompt.images,
    estimated_tokens,
    digest,
    verified: rebuilt === digest,
  };
}
