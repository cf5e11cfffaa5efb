import { and, eq, isNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import { AppError } from '@/lib/platform/errors';
import type { Core } from '../core';
import type { Payloads } from '../journal/events';
import { events } from '../journal/schema';
import { postDecision } from '../turns/approvals';
import { approvals } from '../turns/schema';
import { describeRule } from './describe-rule';
import { applyRules } from './match-rules';
import { type Policy, policyDraftSchema } from './rule';
import { policySetting } from './store';

export const policyChangeSchema = policyDraftSchema.extend({
  version: z.int().min(0).describe('The version that this replaces'),
});

export type PolicyView = Policy & { summary: string[] };

export function presentPolicy(policy: Policy): PolicyView {
  return { ...policy, summary: policy.rules.map(describeRule) };
}

export async function savePolicy(core: Core, tenantId: string, change: Policy): Promise<Policy> {
  const policy = await core.settings.update(tenantId, policySetting, ({ version }) => {
    if (version === change.version) return { ...change, version: version + 1 };
    const message = `The policy is at version ${version} now, and you were changing version ${change.version}. Load it again.`;
    throw new AppError('conflict', message);
  });
  await withdrawDenied(core, tenantId, policy);
  return policy;
}

/** This only spares users a card that cannot succeed: each call is checked again before it runs. */
async function withdrawDenied(core: Core, tenantId: string, policy: Policy): Promise<void> {
  const isRequest = sql`${events.type} = 'approval_requested' and ${events.payload}->>'approval_id' = ${approvals.id}`;
  const pending = await core.db
    .select({ request: sql<Payloads['approval_requested']>`${events.payload}` })
    .from(approvals)
    .innerJoin(events, and(eq(events.turnId, approvals.turnId), isRequest))
    .where(and(eq(approvals.tenantId, tenantId), isNull(approvals.decidedAt)));
  for (const { approval_id, ruling, input, targets = [] } of pending.map((row) => row.request)) {
    const verdict = ruling && applyRules(policy, { ruling, input, targets });
    if (verdict?.outcome !== 'deny') continue;
    const denial = { user_id: null, input: null, reason: verdict.rule?.words ?? null };
    await postDecision(core, approval_id, { decision: 'deny', cause: 'policy', ...denial });
  }
}
