import { isJsonObject, type Json } from '@/lib/platform/json';
import { isInherited, type PathEntry } from '../conversations/tree';
import type { Target, TracedTarget } from '../journal/events';
import { type CallState, inputOf } from '../journal/state';

type Origin = Pick<TracedTarget, 'origin' | 'source'>;
type Mentions = (text: string) => boolean;

const strength: Record<Origin['origin'], number> = { model: 0, text: 1, field: 2, user: 3 };

/** Keys whose values say who someone is, as against what they wrote. */
const addressKey =
  /^(from|to|b?cc|reply_?to|sender|organi[sz]er|creator|attendees?|guests?|recipients?|participants|address(es)?|\w*e_?mails?(_?address(es)?)?)$/i;

/**
 * Works out from the journal alone where each target came from. `path` ends with the turn that is
 * making the call. Nothing that a model wrote counts, however a tool has echoed it since.
 */
export function traceTargets(targets: Target[], path: PathEntry[]): TracedTarget[] {
  const distinct = new Map(targets.map((target) => [`${target.kind} ${target.value}`, target]));
  return Array.from(distinct.values(), (target) => ({ ...target, ...originOf(target, path) }));
}

function originOf(target: Target, path: PathEntry[]): Origin {
  const mentions = target.kind === 'url' ? urlMatcher(target.value) : addressMatcher(target.value);
  let best: Origin = { origin: 'model', source: null };
  // Once the model has stored the value, as in a draft or a note, reading it back proves nothing.
  let isPlanted = false;
  const found = (origin: Origin['origin'], source: string): void => {
    if (!isPlanted && strength[origin] > strength[best.origin]) best = { origin, source };
  };

  for (const entry of path) {
    const { message, seed, data } = entry.turn.accepted;
    const said = [message ?? '', ...seed.map((one) => (one.role === 'user' ? one.content : ''))];
    if (said.some(mentions)) return { origin: 'user', source: null };
    if (data && mentions(data.text)) found('text', data.source);
    const notes = Object.values(entry.turn.runs).flatMap((run) => run.recalled?.notes ?? []);
    if (notes.some(({ text }) => mentions(text))) found('field', 'your saved notes');

    for (const call of callsOn(entry)) {
      const isOwnArgument = holds(call.input, mentions);
      if (!isOwnArgument && holds(inputOf(call), mentions)) return { origin: 'user', source: null };
      if (isOwnArgument) isPlanted ||= call.intent !== null && call.intent.effect !== 'read';
      else if (isEvidence(call, target)) {
        const output = call.result?.output ?? null;
        const source = call.intent?.source ?? "a tool's result";
        if (holds(output, mentions)) found('text', source);
        if (target.kind === 'address' && holdsAsField(output, mentions)) found('field', source);
      }
    }
  }
  return best;
}

function callsOn(entry: PathEntry): CallState[] {
  return Object.values(entry.turn.calls).filter((call) => isInherited(entry, call));
}

/**
 * A subagent's report is a model's words, and its own calls are looked at directly. A tool with no
 * `source`, such as one that runs code, can be made to print any URL.
 */
function isEvidence({ handoff, intent, result }: CallState, { kind }: Target): boolean {
  if (handoff || result?.status !== 'ok') return false;
  return kind === 'address' || intent?.source !== undefined;
}

function holds(value: Json | undefined, mentions: Mentions): boolean {
  if (typeof value === 'string') return mentions(value);
  const children = Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
  return children.some((child) => holds(child, mentions));
}

function holdsAsField(value: Json | undefined, mentions: Mentions, key = ''): boolean {
  if (Array.isArray(value)) return value.some((child) => holdsAsField(child, mentions, key));
  if (isJsonObject(value)) {
    return Object.entries(value).some(([name, child]) => holdsAsField(child, mentions, name));
  }
  return typeof value === 'string' && addressKey.test(key) && mentions(withoutNames(value));
}

/** A sender chooses their own display name, and can make it look like another address. */
function withoutNames(text: string): string {
  const unquoted = text.replaceAll(/"[^"]*"/g, '');
  return unquoted.includes('<') ? (unquoted.match(/<[^<>]*>/g) ?? []).join(' ') : unquoted;
}

function addressMatcher(value: string): Mentions {
  const address = RegExp.escape((/<([^<>]+)>\s*$/.exec(value)?.[1] ?? value).trim());
  const pattern = new RegExp(String.raw`(?<![\w.+-])${address}(?![\w@-]|\.\w)`, 'i');
  return (text) => pattern.test(text);
}

/** People leave out the scheme, `www.` and the last slash. Any other difference could carry data. */
function urlMatcher(value: string): Mentions {
  const url = URL.parse(value);
  if (!url || url.username || url.password) return (text) => text.includes(value);
  const host = RegExp.escape(url.host.replace(/^www\./, ''));
  const rest = (url.pathname + url.search).replace(/\/$/, '');
  const rests = [rest, decoded(rest), rest.replaceAll('&', '&amp;')].map((one) =>
    RegExp.escape(one),
  );
  const ending = String.raw`(?![\w%=&-]|[./?][\w%])`;
  // The site of a link may be fetched too: its name tells the site nothing.
  const tail = rest === '' ? String.raw`(?![\w:@-]|\.\w)` : `(?:${rests.join('|')})${ending}`;
  const pattern = new RegExp(String.raw`(?<![\w.-])(?i:(?:www\.)?${host})${tail}`);
  return (text) => text === value || pattern.test(text);
}

function decoded(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}

/** Whether the branch has seen anything of the user's but their own words, in any run. */
export function holdsPrivateData(path: PathEntry[]): boolean {
  return path.some((entry) => {
    const { accepted, runs } = entry.turn;
    if (accepted.attachments?.length || accepted.data) return true;
    if (Object.values(runs).some(({ recalled }) => recalled)) return true;
    return callsOn(entry).some(
      ({ intent, result }) => result?.status === 'ok' && intent && !intent.impersonal,
    );
  });
}
