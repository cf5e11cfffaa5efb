import { isJsonObject, type Json, type JsonObject } from '@/lib/platform/json';
import type { Ruling, Target } from '../journal/events';
import { describeRule } from './describe-rule';
import type { Condition, Policy, Rule } from './rule';

/** All that a rule can look at. */
export interface RuledCall {
  ruling: Ruling;
  input: JsonObject;
  targets: Target[];
}

export function fitsPattern(pattern: string, name: string): boolean {
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : pattern === name;
}

/**
 * The order of the rules does not matter: a deny wins over an ask, and an ask over an allow. With no
 * rule, the tool's own preset holds, and no rule lifts a preset deny.
 */
export function applyRules(
  policy: Policy,
  call: RuledCall,
): { outcome: Rule['outcome']; rule?: Ruling['rule'] } {
  const { preset } = call.ruling;
  if (preset === 'deny') return { outcome: preset };
  for (const outcome of ['deny', 'ask', 'allow'] as const) {
    const found = policy.rules.find((rule) => rule.outcome === outcome && covers(rule, call));
    if (found) return { outcome, rule: { version: policy.version, words: describeRule(found) } };
  }
  return { outcome: preset };
}

/** Whether it fits all but the conditions, which need a call's arguments. */
export function concerns(rule: Rule, ruling: Ruling): boolean {
  const fits = <Item>(wanted: Item[], test: (item: Item) => boolean): boolean =>
    wanted.length === 0 || wanted.some(test);
  const isSame = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();
  return (
    fits(rule.tools, (pattern) => fitsPattern(pattern.toLowerCase(), ruling.tool.toLowerCase())) &&
    fits(rule.categories, (category) => isSame(category, ruling.category)) &&
    fits(rule.effects, (effect) => effect === ruling.effect) &&
    fits(rule.agents, (agent) => ruling.agents.some((one) => isSame(one, agent))) &&
    fits(rule.roles, (role) => role === ruling.role)
  );
}

function covers(rule: Rule, call: RuledCall): boolean {
  return (
    concerns(rule, call.ruling) &&
    rule.conditions.every((condition) => holds(condition, call, rule.outcome === 'allow'))
  );
}

function holds(condition: Condition, { input, targets }: RuledCall, grants: boolean): boolean {
  if (condition.on === 'argument') {
    // One item of a list is enough to hold a call back, but all must fit to let it through.
    const values = valuesAt(input, condition.name.split('.'));
    const fits = (value: Json): boolean => compare(condition, value) ?? !grants;
    return grants ? values.length > 0 && values.every(fits) : values.some(fits);
  }
  const kind = condition.on === 'recipients' ? 'address' : 'url';
  const hosts = targets.filter((target) => target.kind === kind).map(hostOf);
  const isInside = (host: string): boolean =>
    condition.domains.some((domain) =>
      domain.startsWith('*.') ? host.endsWith(domain.slice(1)) : host === domain,
    );
  return hosts.length > 0 && hosts.every(isInside) === (condition.are === 'inside');
}

/** Empty for anything but one plain address or URL, so that it is inside no domain. */
function hostOf({ kind, value }: Target): string {
  if (kind === 'url') return URL.parse(value)?.hostname.replace(/\.$/, '') ?? '';
  return /^[^@\s,;<>"%!]+@([\w.-]+)$/.exec(value.trim())?.[1]?.toLowerCase() ?? '';
}

function valuesAt(value: Json | undefined, path: string[]): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [name, ...rest] = path;
  if (name === undefined) return value === undefined || value === null ? [] : [value];
  return isJsonObject(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}

/** Undefined where a number is wanted and the value is not one. */
function compare(
  { test, value: wanted }: Extract<Condition, { on: 'argument' }>,
  value: Json,
): boolean | undefined {
  const text = (typeof value === 'string' ? value : JSON.stringify(value)).trim().toLowerCase();
  if (test === 'contains') return text.includes(wanted.toLowerCase());
  if (test === 'is' || test === 'is_not')
    return (text === wanted.toLowerCase()) === (test === 'is');
  if (text === '' || !Number.isFinite(Number(text))) return undefined;
  return test === 'above' ? Number(text) > Number(wanted) : Number(text) < Number(wanted);
}
