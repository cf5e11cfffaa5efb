import { z } from 'zod';
import { defineTool } from '../tools/tool';
import { describeRule } from './describe-rule';
import { applyRules, concerns } from './match-rules';
import type { Rule } from './rule';
import { rulingOf } from './ruling';
import { listStanding } from './standing';
import { readPolicy } from './store';

export const policySummary = defineTool({
  name: 'policy_summary',
  description: 'List which tools run at once, which ask the user first, and which are denied.',
  input: z.object({}),
  effect: 'read',
  impersonal: true,
  summarize: () => 'Check what is allowed',
  async run(_input, context) {
    const { core, actor, tools } = context;
    const policy = await readPolicy(core, actor.tenantId);
    const rulings = tools.map((tool) => rulingOf(tool, context));
    const named = (outcome: Rule['outcome']): string[] =>
      rulings
        .filter(
          (ruling) => applyRules(policy, { ruling, input: {}, targets: [] }).outcome === outcome,
        )
        .map(({ tool }) => tool);
    // Rules about a subagent bear on this user too.
    const rules = policy.rules.filter((rule) =>
      rulings.some((ruling) => concerns({ ...rule, agents: [] }, ruling)),
    );
    const standing = (await listStanding(core, actor)).filter(({ in_force }) => in_force);
    return {
      allowed: named('allow'),
      asks: named('ask'),
      denied: named('deny'),
      ...(rules.length > 0 && { admin_rules: rules.map(describeRule) }),
      ...(standing.length > 0 && { always_allowed_by_user: standing.map(({ tool }) => tool) }),
      note: 'An allowed tool also asks after an unknown outcome, before it repeats an action from another branch, before it sends to an address found only in the text of a message or page, and before it fetches a URL that you composed once the chat holds private data.',
    };
  },
});
