import type { Condition, Rule } from './rule';

const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const all = new Intl.ListFormat('en-GB');

const verbs = { allow: 'Allow', ask: 'Ask before', deny: 'Deny' };
const effectWords = {
  read: 'only reads',
  local: 'changes Docket',
  external: 'acts outside Docket',
};
export const comparisonWords = {
  is: 'is',
  is_not: 'is not',
  contains: 'contains',
  above: 'is above',
  below: 'is below',
};

/** Such as "Deny gmail_send_message when a recipient is outside acme.com." */
export function describeRule(rule: Rule): string {
  const { outcome, tools, categories, effects, agents, roles, conditions } = rule;
  const clause = (lead: string, names: string[]): string =>
    names.length > 0 ? ` ${lead} ${either.format(names)}` : '';
  const named = tools.map((pattern) =>
    pattern.endsWith('*') ? `any ${pattern.slice(0, -1)}… tool`.replace(' …', '') : pattern,
  );
  const doing = effects.map((effect) => effectWords[effect]);
  const people = roles.map((role) => `${role}s`);
  const cases = conditions.length > 0 && ` when ${all.format(conditions.map(describeCondition))}`;
  return [
    `${verbs[outcome]} ${either.format(named) || 'any tool'}`,
    clause('in', categories),
    clause('that', doing),
    clause('when used by', agents),
    clause('for', people),
    cases || '',
    '.',
  ].join('');
}

function describeCondition(condition: Condition): string {
  if (condition.on === 'argument') {
    const { name, test, value } = condition;
    const shown = test === 'above' || test === 'below' ? value : `“${value}”`;
    return `${name} ${comparisonWords[test]} ${shown}`;
  }
  const thing = condition.on === 'recipients' ? 'recipient' : 'URL';
  return condition.are === 'inside'
    ? `every ${thing} is in ${either.format(condition.domains)}`
    : `a ${thing} is outside ${all.format(condition.domains)}`;
}
