import { describeSchedule } from '@/lib/platform/schedule/describe';
import { isHook, type Trigger, type Workflow } from './workflow';

const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

export function describeTrigger(trigger: Trigger, zone: string): string {
  switch (trigger.kind) {
    case 'manual':
      return 'When you run it';
    case 'schedule':
      return `${describeSchedule(trigger.schedule)} (${zone.replaceAll('_', ' ')})`;
    case 'webhook':
      return 'When its webhook is called';
    case 'mail':
      return `When new mail matches “${trigger.query}”`;
    case 'event':
      return `${trigger.minutes_before} minutes before each calendar event${holding(trigger.query)}`;
    case 'github':
    case 'slack': {
      const sender = trigger.kind === 'github' ? 'GitHub' : 'Slack';
      const events = trigger.events.length > 0 ? `${anyOf.format(trigger.events)} ` : '';
      return `On each ${events}event from ${sender}${holding(trigger.contains)}`;
    }
  }
}

function holding(text: string | undefined): string {
  return text ? ` with “${text}”` : '';
}

/** The message that starts a run. */
export function messageOfSteps(steps: string[]): string {
  if (steps.length === 1) return steps.join('');
  const numbered = steps.map((step, index) => `${index + 1}. ${step.replaceAll('\n', '\n   ')}`);
  const rule =
    'Do these steps in order, finishing each before the next. If one cannot be done, stop and say which.';
  return [rule, '', ...numbered].join('\n');
}

/** Why it will not run by itself, if its owner has something to do about that. */
export function attentionOf(workflow: Workflow): string | undefined {
  if (workflow.paused) return workflow.pause_reason ?? undefined;
  if (isHook(workflow.trigger) && !workflow.has_secret) {
    return 'It takes no deliveries until its secret is set on the workflow page.';
  }
  return workflow.problem?.message;
}
