import { listAgents } from '@/lib/core/agents/access';
import type { Agent } from '@/lib/core/agents/fields';
import type { Preview } from '@/lib/core/journal/events';
import type { ToolContext } from '@/lib/core/tools/tool';
import { describeFiring } from '@/lib/platform/schedule/describe';
import { nextFirings } from '@/lib/platform/schedule/next';
import { describeTrigger, messageOfSteps } from './describe';
import type { Draft } from './draft';

function factsOf(
  { name, trigger, timezone, agentId, notify }: Draft,
  agents: Agent[],
): Record<string, string> {
  return {
    Workflow: name,
    Runs: describeTrigger(trigger, timezone),
    Agent: agents.find(({ id }) => id === agentId)?.name ?? agentId,
    Inbox: notify === 'always' ? 'Every result' : 'Failures only',
  };
}

/** The whole workflow as it would be, and what differs from `before`. */
export async function previewOf(
  { core, actor }: ToolContext,
  draft: Draft,
  before: Draft = draft,
): Promise<Preview> {
  const agents = await listAgents(core, actor);
  const { trigger, timezone } = draft;
  const earlier = factsOf(before, agents);
  const rows = Object.entries(factsOf(draft, agents)).map(([label, value]) => ({
    label,
    values: [value === earlier[label] ? value : `${value}, in place of: ${earlier[label]}`],
  }));
  const now = new Date();
  const next = trigger.kind === 'schedule' ? nextFirings(trigger.schedule, now, timezone, 3) : [];
  rows.push({ label: 'Next', values: next.map((firing) => describeFiring(firing, timezone, now)) });

  const [body, oldBody] = [messageOfSteps(draft.steps), messageOfSteps(before.steps)];
  if (body === oldBody) return { kind: 'change', rows, body };
  const marked = (text: string, mark: string): string => text.replaceAll(/^/gm, mark);
  return { kind: 'change', rows, diff: `${marked(oldBody, '-')}\n${marked(body, '+')}` };
}
