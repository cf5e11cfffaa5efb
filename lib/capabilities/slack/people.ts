import type { UsersInfoResponse } from '@slack/web-api';
import pLimit from 'p-limit';
import { isToolError, ToolError } from '@/lib/core/tools/tool';
import type { Caller } from '../connections/call';
import { pages, type Slack } from './client';
import { createLookup } from './lookups';
import type { Person } from './shapes';

type Member = NonNullable<UsersInfoResponse['user']>;

const directoryPages = 20;
const lookupsAtOnce = 6;
const choicesShown = 8;

const byId = createLookup<Person>(20_000);
const directories = createLookup<Person[]>(20);

export function isEmail(given: string): boolean {
  return /^[^\s@]+@[^\s@]+$/.test(given);
}

function kindOf(member: Member): Person['kind'] {
  if (member.deleted) return 'deactivated';
  if (member.is_bot) return 'bot';
  return member.is_restricted ? 'guest' : undefined;
}

function personOf(member: Member = {}): Person {
  const { id = '', name = id, profile } = member;
  return {
    id,
    handle: profile?.display_name || name,
    name: member.real_name || profile?.real_name || name,
    email: profile?.email || undefined,
    title: profile?.title || undefined,
    status: profile?.status_text || undefined,
    timezone: member.tz,
    kind: kindOf(member),
  };
}

/** Names are not unique, so this is how a card or an error tells people apart. */
export function describePerson({ name, email, handle }: Person): string {
  return email ? `${name} <${email}>` : `${name} (@${handle})`;
}

export function personWithId(slack: Slack<Caller>, id: string): Promise<Person> {
  return byId.get(slack, id, async () =>
    personOf((await slack.read((web) => web.users.info({ user: id }))).user),
  );
}

/** By id. Someone who cannot be looked up, as from another organisation, is left out. */
export async function peopleWithIds(
  slack: Slack<Caller>,
  ids: (string | undefined)[],
): Promise<Map<string, Person>> {
  const distinct = [...new Set(ids)].filter((id) => id !== undefined);
  const found = await pLimit(lookupsAtOnce).map(distinct, (id) =>
    personWithId(slack, id).catch((error: unknown) => {
      if (!isToolError(error)) throw error;
    }),
  );
  return new Map(found.flatMap((person) => (person ? [[person.id, person]] : [])));
}

/** Slack has no search for people, so the member list is read and kept. */
export function everyone(slack: Slack<Caller>): Promise<Person[]> {
  return directories.get(slack, '', async () => {
    const people: Person[] = [];
    const list = pages(slack, directoryPages, (web, cursor) =>
      web.users.list({ limit: 1000, cursor }),
    );
    for await (const { members = [] } of list) people.push(...members.map(personOf));
    return people;
  });
}

export function matching(people: Person[], query: string): Person[] {
  const words = query.replace(/^@/, '').toLowerCase().split(/\s+/);
  return people.filter(({ name, handle, email, title }) => {
    const known = [name, handle, email, title].join(' ').toLowerCase();
    return words.every((word) => known.includes(word));
  });
}

/** Takes an id, an email address, or an exact handle or name. It never guesses between people. */
export async function findPerson(slack: Slack<Caller>, given: string): Promise<Person> {
  if (given === 'me') return personWithId(slack, slack.accountId);
  if (/^[UW](?=.*\d)[A-Z\d]{8,}$/.test(given)) return personWithId(slack, given);
  if (isEmail(given)) {
    return personOf((await slack.read((web) => web.users.lookupByEmail({ email: given }))).user);
  }
  const wanted = given.replace(/^@/, '').toLowerCase();
  const active = (await everyone(slack)).filter(({ kind }) => kind !== 'deactivated');
  const exact = active.filter(({ handle, name }) =>
    [handle, name].some((one) => one.toLowerCase() === wanted),
  );
  if (exact[0] && exact.length === 1) return exact[0];
  const choices = (exact.length > 0 ? exact : matching(active, given))
    .slice(0, choicesShown)
    .map((person) => `${describePerson(person)}, id ${person.id}`);
  const problem = exact.length > 0 ? 'Several people are' : 'Nobody is';
  const hint = choices.length > 0 ? ` Give the id of the one meant: ${choices.join('; ')}.` : '';
  throw new ToolError(`${problem} called “${given}” in Slack.${hint}`);
}

export async function findPeople(slack: Slack<Caller>, given: string[]): Promise<Person[]> {
  const people = new Map<string, Person>();
  // One at a time, so that the member list is read once.
  for (const one of given) {
    const person = await findPerson(slack, one);
    people.set(person.id, person);
  }
  return [...people.values()];
}
