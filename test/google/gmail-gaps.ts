import { randomUUID } from 'node:crypto';
import type { Interceptor } from '../connections.ts';
import { account, type Direct, notFound, pageOf, type Routed, routes } from './wire.ts';

export const mailbox = '/gmail/v1/users/me';
export const alias = 'sales@example.com';
export const verifiedForward = 'books@example.com';

/** What Gmail does, by its reference, and `emulate` does not. */
export function gmailGaps(emulate: Direct) {
  const state = {
    /** Gmail is reported to replace the Message-ID of what it sends. */
    rewritesIds: false,
    vacation: { enableAutoReply: false } as Record<string, unknown>,
    signatures: { [alias]: 'Ada, <b>Sales</b>' } as Record<string, string>,
    filters: new Map<string, object>(),
  };

  const asJson = ({ request, forward, body }: Routed) => {
    request.headers.set('content-type', 'application/json');
    const path = request.path.replace(/^\/upload/, '');
    return forward({ path, body: Buffer.from(JSON.stringify(body)) });
  };

  function rewriteId(message: { raw: string }) {
    if (!state.rewritesIds) return;
    const text = Buffer.from(message.raw, 'base64url').toString('latin1');
    const changed = text.replace(/^Message-ID:\s.*/im, `Message-ID: <${randomUUID()}@mail.test>`);
    message.raw = Buffer.from(changed, 'latin1').toString('base64url');
  }

  /** `emulate` keeps ten headers, and Gmail keeps all. */
  async function withHeaders({ request, forward }: Routed) {
    const query = new URLSearchParams([...request.query, ['includeSpamTrash', 'true']]);
    const response = await forward({ query });
    if (!response.ok) return response;
    const found = await response.json();
    for (const message of found.messages ?? [found.message ?? found]) {
      if (!message.payload) continue;
      const { raw } = await emulate('GET', `${mailbox}/messages/${message.id}?format=raw`);
      const [head] = Buffer.from(raw, 'base64url')
        .toString()
        .split(/\r?\n\r?\n/, 1);
      for (const [, name, value] of head!.matchAll(/^((?:X|List|Authentication)-[\w-]+): (.*)/gm)) {
        message.payload.headers.push({ name, value });
      }
    }
    return found;
  }

  const interceptor = routes(`(?:/upload)?${mailbox}/`, {
    'POST messages/send'(routed) {
      rewriteId(routed.body);
      return asJson(routed);
    },
    async 'POST drafts/send'(routed) {
      const { id, message } = routed.body;
      if (message?.raw) await emulate('PUT', `${mailbox}/drafts/${id}`, { message });
      return asJson(routed);
    },
    'POST drafts': asJson,
    'PUT drafts/[^/]+': asJson,
    'GET (?:messages|threads|drafts)/[^/]+': withHeaders,
    async 'GET profile'() {
      const { messages } = await emulate('GET', `${mailbox}/messages?maxResults=500`);
      const { historyId } = await emulate('GET', `${mailbox}/history?startHistoryId=1`);
      const threadsTotal = new Set(messages.map((one: { threadId: string }) => one.threadId)).size;
      return { emailAddress: account, messagesTotal: messages.length, threadsTotal, historyId };
    },
    'GET settings/vacation': () => state.vacation,
    'PUT settings/vacation': ({ body }) => (state.vacation = body),
    'GET settings/autoForwarding': () => ({ enabled: false }),
    'GET settings/forwardingAddresses': () => ({
      forwardingAddresses: [
        { forwardingEmail: verifiedForward, verificationStatus: 'accepted' },
        { forwardingEmail: 'new@example.com', verificationStatus: 'pending' },
      ],
    }),
    async 'GET settings/sendAs'({ forward }) {
      const { sendAs } = await (await forward()).json();
      sendAs.push({ sendAsEmail: alias, displayName: 'Sales', verificationStatus: 'accepted' });
      for (const one of sendAs) one.signature = state.signatures[one.sendAsEmail] ?? '';
      return { sendAs };
    },
    'PATCH settings/sendAs/([^/]+)'({ ids: [sendAsEmail], body }) {
      state.signatures[sendAsEmail!] = body.signature;
      return { sendAsEmail, ...body };
    },
    // `emulate` keeps only a filter's sender and labels.
    async 'POST settings/filters'({ forward, body }) {
      const response = await forward();
      if (!response.ok) return response;
      const { id } = await response.json();
      state.filters.set(id, { id, ...body });
      return state.filters.get(id);
    },
    async 'GET settings/filters'({ forward }) {
      const { filter } = await (await forward()).json();
      return { filter: filter.map((one: { id: string }) => state.filters.get(one.id) ?? one) };
    },
  });
  return { state, interceptor };
}

const contacts = [
  {
    resourceName: 'people/c1',
    names: [{ displayName: 'Maria Keller' }],
    emailAddresses: [{ value: 'maria@acme.example' }],
    phoneNumbers: [{ value: '+49 30 5550100' }],
    organizations: [{ name: 'Acme', title: 'Buyer' }],
    birthdays: [{ date: { month: 5, day: 17 } }],
  },
  {
    resourceName: 'people/c2',
    names: [{ displayName: 'Omar Said' }],
    emailAddresses: [{ value: 'omar@acme.example' }],
  },
];
const others = [
  { resourceName: 'otherContacts/c3', emailAddresses: [{ value: 'marc@b.example' }] },
];

/** `emulate` has no People API. A search finds nothing until an empty one has warmed its cache. */
export function peopleApi(): Interceptor {
  const warm = new Set<object>();
  const masked = (person: object, mask: string | null) =>
    Object.fromEntries(
      Object.entries(person).filter(([key]) => `resourceName,${mask}`.split(',').includes(key)),
    );
  const search =
    (list: object[]) =>
    ({ request: { query } }: Routed) => {
      const prefix = query.get('query')?.toLowerCase();
      if (!prefix) warm.add(list);
      if (!prefix || !warm.has(list)) return {};
      const found = list.filter((one) => JSON.stringify(one).toLowerCase().includes(`"${prefix}`));
      return { results: found.map((one) => ({ person: masked(one, query.get('readMask')) })) };
    };
  return routes('/v1/', {
    'GET people:searchContacts': search(contacts),
    'GET otherContacts:search': search(others),
    'GET otherContacts': () => ({ otherContacts: others }),
    'GET people/me/connections'({ request: { query } }) {
      const { items, nextPageToken } = pageOf(contacts, query, 'pageSize');
      const connections = items.map((one) => masked(one, query.get('personFields')));
      return { connections, nextPageToken, totalItems: contacts.length };
    },
    'GET (people/\\w+)'({ ids: [id], request }) {
      const found = contacts.find(({ resourceName }) => resourceName === id);
      return found ? masked(found, request.query.get('personFields')) : notFound();
    },
  });
}
