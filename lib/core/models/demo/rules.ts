import { z } from 'zod';
import type { JsonObject } from '@/lib/platform/json';
import { excerpt } from '@/lib/platform/text';
import { daysAfter, takeDueDate } from './dates';
import { searchDocuments } from './knowledge-rules';
import { listMemories, remember } from './memory-rules';
import { demoPrompts } from './prompts';
import { listReminders, reminderPattern, setReminder } from './reminder-rules';
import type { Result, Situation } from './situation';
import {
  bullets,
  capitalize,
  describeFailure,
  describeTodo,
  plain,
  report,
  todosIn,
  totalIn,
} from './wording';

export interface Move {
  text: string;
  calls?: { name: string; input: JsonObject }[];
}

interface Rule {
  /** Its first group, if it has one, is the subject of the request. */
  pattern: RegExp;
  move(subject: string, situation: Situation): Move;
}

const todo = '(?:todo|to-do|task)';
const rules: Rule[] = [
  { pattern: /^remember(?: that|:) /i, move: remember },
  { pattern: /^what do you (?:remember|know about)\b/i, move: listMemories },
  { pattern: /^search (?:my|our|the) (?:documents|files|wiki) for (.+)/i, move: searchDocuments },
  { pattern: /^(?:(?:help me )?plan|make (?:me )?a plan for) (.+)/i, move: plan },
  { pattern: reminderPattern, move: setReminder },
  { pattern: /^(?:what|which|list|show)\b.*\breminders\b/i, move: listReminders },
  {
    pattern: new RegExp(
      `^(?:(?:add|create) (?:a |new )*${todo}(?::| to| for)?|remind me to) (.+)`,
      'i',
    ),
    move: addTodo,
  },
  { pattern: new RegExp(`^add (.+) to my (?:${todo}s?|list)(?: list)?$`, 'i'), move: addTodo },
  { pattern: /^(?:mark) (.+?) (?:as )?(?:done|complete|completed)$/i, move: completeTodo },
  { pattern: /^(?:complete|finish|tick off|check off) (.+)/i, move: completeTodo },
  { pattern: new RegExp(`^(?:what|which|list|show)\\b.*\\b${todo}s?\\b`, 'i'), move: listTodos },
  { pattern: /^(?:what|which|show)\b.*\b(?:allowed|permitted|policy)\b/i, move: explainPolicy },
];

export function decide(situation: Situation): Move {
  const request = excerpt(situation.request, 180)
    .replace(/^(?:(?:can|could) you )?(?:please )?/i, '')
    .replace(/[.!?]+$/, '');
  for (const rule of rules) {
    const found = rule.pattern.exec(request);
    if (!found) continue;
    const move = rule.move(found[1] ?? '', situation);
    const missing = move.calls?.find(({ name }) => !situation.tools.includes(name));
    return missing ? { text: `I cannot do that here: I have no \`${missing.name}\` tool.` } : move;
  }
  return { text: whatICannotDo };
}

const whatICannotDo = `I am the demo model: a few fixed rules, not a language model. I cannot answer questions, write, reason, or follow anything but requests like these:

${bullets([...demoPrompts, 'Remind me to stretch in 1 minute', 'Mark renew my passport as done', 'Search my documents for hotel costs'])}

For anything else, an admin can connect a real model under **Admin → Models**.`;

function plan(goal: string, situation: Situation): Move {
  return situation.tools.includes('Delegate')
    ? handOff(goal, situation)
    : planAlone(goal, situation);
}

const handoffSchema = z.object({ final_output: z.string() });

function handOff(goal: string, { results }: Situation): Move {
  if (results.length > 0) {
    const answers = report(
      results,
      ({ output }) =>
        handoffSchema.safeParse(output).data?.final_output ?? 'I could not read its answer.',
    );
    return {
      text: `${answers}\n\nThese steps come from a fixed template. A real model would fit them to your goal.`,
    };
  }
  const pair = /^(.+?),? and (.+)$/i.exec(goal);
  const parts = pair ? pair.slice(1) : [goal, `${followUp}${goal}`];
  return {
    text: 'I will hand this to two planners, who work at the same time.',
    calls: parts.map((part) => ({
      name: 'Delegate',
      input: { subagent_type: 'planner', prompt: `Plan ${part}` },
    })),
  };
}

const followUp = 'the follow-up to ';
const templates = {
  preparation: [
    { verb: 'Agree the goal and budget for', days: 1, priority: 'high' },
    { verb: 'Draft the schedule for', days: 4 },
    { verb: 'Confirm who does what for', days: 7 },
  ],
  followUp: [
    { verb: 'Collect feedback on', days: 10 },
    { verb: 'Write down the lessons from', days: 14, priority: 'low' },
  ],
};

function planAlone(goal: string, { results, today }: Situation): Move {
  const isFollowUp = goal.startsWith(followUp);
  const subject = excerpt(isFollowUp ? goal.slice(followUp.length) : goal, 60);
  const name = subject.replace(/^(?:an?|the|my|our) /i, '');
  if (results.length > 0) {
    const created = results.filter(({ ok }) => ok).flatMap(todosIn);
    const heading = `**${plain(capitalize(name))}${isFollowUp ? ', follow-up' : ''}**: ${created.length} todos added.`;
    const failures = results.filter(({ ok }) => !ok).map(describeFailure);
    return { text: [heading, bullets(created.map(describeTodo)), ...failures].join('\n\n') };
  }
  return {
    text: `I will break ${plain(subject)} into steps, give each one a date, and add them to the list.`,
    calls: templates[isFollowUp ? 'followUp' : 'preparation'].map(({ verb, days, priority }) => ({
      name: 'create_todo',
      input: {
        title: `${verb} ${subject.replace(/^an? /i, 'the ')}`,
        due: daysAfter(today, days),
        priority,
        project: capitalize(name),
      },
    })),
  };
}

function addTodo(text: string, { results, today }: Situation): Move {
  if (results.length > 0) {
    return { text: report(results, (result) => `Added: ${describeTodos(result)}.`) };
  }
  const { title, due } = takeDueDate(text, today);
  return {
    text: 'I will add that.',
    calls: [{ name: 'create_todo', input: { title: capitalize(title), due } }],
  };
}

function describeTodos(result: Result): string {
  return todosIn(result).map(describeTodo).join(', ');
}

function listTodos(_subject: string, { results }: Situation): Move {
  if (results.length === 0) {
    return { text: 'I will look at your list.', calls: [{ name: 'list_todos', input: {} }] };
  }
  const text = report(results, (result) => {
    const todos = todosIn(result);
    if (todos.length === 0) return 'You have no open todos.';
    const total = totalIn(result) ?? todos.length;
    const heading =
      total > todos.length
        ? `The first ${todos.length} of ${total} open todos:`
        : 'These are open:';
    return `${heading}\n\n${bullets(todos.map(describeTodo))}`;
  });
  return { text };
}

function completeTodo(subject: string, { results: [list, completion] }: Situation): Move {
  const search = subject.replace(/^the (?:todo|task) /i, '').replaceAll(/["“”]/g, '');
  if (!list)
    return { text: 'I will look for it.', calls: [{ name: 'list_todos', input: { search } }] };
  if (completion) {
    return { text: report([completion], (result) => `Done: ${describeTodos(result)}.`) };
  }
  if (!list.ok) return { text: describeFailure(list) };

  const holding = todosIn(list);
  const exact = holding.filter(({ title }) => title.toLowerCase() === search.toLowerCase());
  const [match, ...others] = exact.length === 1 ? exact : holding;
  if (!match) return { text: `No open todo matches “${plain(search)}”.` };
  if (others.length > 0) {
    const candidates = bullets(holding.map(describeTodo));
    return { text: `Several todos match. Ask again with the whole title:\n\n${candidates}` };
  }
  return { text: 'I found it.', calls: [{ name: 'complete_todo', input: { id: match.id } }] };
}

const policySchema = z.object({
  allowed: z.array(z.string()),
  asks: z.array(z.string()),
  denied: z.array(z.string()),
});

function explainPolicy(_subject: string, { results }: Situation): Move {
  if (results.length === 0) {
    return { text: 'I will check the policy.', calls: [{ name: 'policy_summary', input: {} }] };
  }
  const names = (tools: string[]): string =>
    tools.map((name) => `\`${name}\``).join(', ') || 'none';
  const text = report(results, ({ output }) => {
    const policy = policySchema.safeParse(output).data;
    if (!policy) return 'I could not read the policy.';
    return bullets([
      `**Allowed:** ${names(policy.allowed)}`,
      `**Only with your approval:** ${names(policy.asks)}`,
      `**Denied:** ${names(policy.denied)}`,
    ]);
  });
  return { text };
}
