import { agents } from '@/lib/core/agents/agents';
import type { Preview } from '@/lib/core/journal/events';
import { describeFiring } from '@/lib/platform/schedule/describe';
import { nextFirings } from '@/lib/platform/schedule/next';
import { describeTrigger, messageOfSteps } from './describe';
import type { Draft } from './draft';

function factsOf({ name, trigger, timezone, agentId, notify }: Draft): Record<string, string> {
  return {
    Workflow: name,
    Runs: describeTrigger(trigger, timezone),
    Agent: agents.find(({ id }) => id === agentId)?.name ?? agentId,
    Inbox: notify === 'always' ? 'Every result' : 'Failures only',
  };
}

/** The whole workflow as it would be, and what differs from `before`. */
export function previewOf(draft: Draft, before: Draft = draft): Preview {
  const { trigger, timezone } = draft;
  const earlier = factsOf(before);
  const rows = Object.entries(factsOf(draft)).map(([label, value]) => ({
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
