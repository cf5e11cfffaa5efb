import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { startApp } from '@/test/app';
import { attachMcp } from '@/test/mcp-fixture';
import { startOAuthMcp } from '@/test/mcp-oauth';
import { type ObedientApp, startObedientApp } from '@/test/obedient-app';
import { mcpGrants } from '../schema';

const DOCKET_SECRET = 'shared by both replicas';
let docket: ObedientApp;
beforeAll(async () => {
  docket = await startObedientApp({ DOCKET_SECRET });
});
afterAll(() => docket.stop());

async function serve() {
  const peer = await startOAuthMcp([{ name: 'send', run: () => [...peer.access.keys()].at(-1) }]);
  onTestFinished(() => peer.close());
  return peer;
}

async function attach(settings?: object) {
  const peer = await serve();
  const attached = await attachMcp(docket.app, peer.server.url, settings);
  return { peer, attached, ...signingIn(attached.id) };
}

function signingIn(id: string) {
  const path = `/v1/mcp-servers/${id}`;
  /** What the authority sends the browser back with. */
  async function approve(user: string) {
    const begun = await docket.app.ok('POST', `${path}/authorize`, { user });
    const { headers } = await fetch(begun.authorization_url, { redirect: 'manual' });
    const back = new URL(headers.get('location')!);
    expect(back.pathname).toBe(`/connections/mcp/${id}`);
    return Object.fromEntries(back.searchParams);
  }
  const finish = (user: string, body: object) =>
    docket.app.call('POST', `${path}/callback`, { user, body });
  const signIn = async (user: string) => (await finish(user, await approve(user))).body;
  return { path, approve, finish, signIn };
}

const send = (user: string) => docket.use('crm__send', {}, { user_id: user });

async function fixOf(user: string) {
  const { receipt } = await docket.turn([{ name: 'crm__send' }], { user_id: user });
  const { events } = await docket.app.ok('GET', receipt.receipt_url, { user });
  return events.find(({ type }) => type === 'tool_returned').payload.fix;
}

test("each user signs in to the tenant's server as themselves, and no token shows", async () => {
  const { peer, attached, path, signIn } = await attach();
  expect(attached).toMatchObject({ auth: 'oauth', status: 'needs_sign_in', tools: [] });
  expect(await fixOf('ana')).toEqual({ label: 'Sign in to crm', href: '/connections#mcp-crm' });
  for (const user of ['ana', 'ben']) {
    peer.account = `${user} at crm`;
    expect(await signIn(user)).toMatchObject({ status: 'ok', tools: [{ name: 'crm__send' }] });
    expect((await send(user)).output).toBe('[secret]');
  }
  expect(peer.callers).toEqual(['ana at crm', 'ben at crm']);
  expect(peer.clients.size).toBe(1);
  expect(JSON.stringify(await docket.app.runtime.db.select().from(mcpGrants))).not.toMatch(
    /"[ar]t-/,
  );

  expect(await docket.app.ok('DELETE', `${path}/sign-in`, { user: 'ana' })).toEqual({
    revoked: true,
  });
  expect([peer.refresh.size, (await send('ana')).status]).toEqual([1, 'error']);
  await docket.app.ok('DELETE', path);
  await vi.waitFor(() => expect(peer.refresh.size).toBe(0), 20_000);
});

test('ten calls while the token expires make one refresh, on however many replicas', async () => {
  const { peer, signIn } = await attach();
  await signIn('ana');
  // The embedded database belongs to one process.
  const { databaseUrl } = docket.app.runtime.config;
  const env = { DOCKET_SECRET, DATABASE_URL: databaseUrl, OPENAI_BASE_URL: docket.model.url };
  const other = databaseUrl ? await startApp(env) : docket.app;
  onTestFinished(() => (other === docket.app ? undefined : other.stop()));
  await other.chat('[{"name": "crm__send"}]', { user_id: 'ana' });

  peer.access.clear();
  peer.refusals = 0;
  const everyTurnIsRefused = Promise.withResolvers<void>();
  peer.beforeRefresh = () => everyTurnIsRefused.promise;
  const five = JSON.stringify([1, 2, 3, 4, 5].map((n) => ({ name: 'crm__send', input: { n } })));
  const turns = [];
  for (const app of [docket.app, other]) {
    turns.push(await app.chat(five, { user_id: 'ana', wait: false }));
  }
  await vi.waitFor(() => expect(peer.refusals).toBeGreaterThan(5), 8000);
  everyTurnIsRefused.resolve();
  for (const { turn_id } of turns) {
    const { tool_calls } = await docket.app.until(turn_id, 'completed', { user: 'ana' });
    expect(tool_calls.map(({ status }) => status)).toEqual(Array(5).fill('ok'));
  }
  expect([peer.refreshes, peer.server.calls.length]).toEqual([1, 11]);
});

test('a token is renewed ahead of its expiry, and a failed refresh loses nothing', async () => {
  const { peer, signIn } = await attach();
  await signIn('ana');
  await docket.app.runtime.db.update(mcpGrants).set({ renewAt: new Date(0) });
  peer.refusals = 0;
  peer.beforeRefresh = () => Promise.reject(new Error('Down for a moment'));
  expect((await send('ana')).output).toMatch(/nothing was sent.*server_error/);
  peer.beforeRefresh = async () => {};
  expect([(await send('ana')).status, peer.refusals]).toEqual(['ok', 0]);
});

test('a revoked grant, or one with too few scopes, offers to reconnect', async () => {
  const { peer, path, signIn } = await attach();
  const reconnect = { label: 'Reconnect crm', href: '/connections#mcp-crm' };
  await signIn('ana');
  peer.access.clear();
  peer.refresh.clear();
  expect([await fixOf('ana'), await fixOf('ana')]).toEqual([reconnect, reconnect]);
  expect((await docket.app.ok('GET', path, { user: 'ana' })).problem).toMatch(/expired/);
  expect(peer.refreshes).toBe(1);

  await signIn('ana');
  peer.neededScope = 'write';
  expect(await fixOf('ana')).toEqual(reconnect);
  await signIn('ana');
  expect((await send('ana')).status).toBe('ok');
  expect(peer.server.calls).toHaveLength(1);
});

test('an answer counts once, for the user who began, and from the right authority', async () => {
  const { approve, finish } = await attach();
  const answer = await approve('ana');
  expect((await finish('ben', answer)).status).toBe(400);
  expect((await finish('ana', answer)).status).toBe(200);
  expect((await finish('ana', answer)).status).toBe(400);
  const refusals = [
    [{ iss: 'https://other.example' }, /another sign-in server/],
    [{ code: undefined, error: 'access_denied' }, /declined/],
    [{ code: 'mistyped' }, /invalid_grant/],
  ] as const;
  for (const [change, message] of refusals) {
    const { body } = await finish('ben', { ...(await approve('ben')), ...change });
    expect(body.error.message).toMatch(message);
  }
});

test('a client that was registered by hand is used, and its secret is never shown', async () => {
  const oauth = { client_id: 'docket', client_secret: 'client-secret-123' };
  const { peer, attached, signIn } = await attach({ oauth });
  peer.clients.set('docket', { ...oauth, redirect_uris: [attached.oauth.redirect_url] });
  expect([(await signIn('ana')).status, peer.clients.size]).toEqual(['ok', 1]);
  expect(JSON.stringify(attached)).not.toContain(oauth.client_secret);
});

test("a member's sign-in and refresh reach only the private hosts that are listed", async () => {
  const peer = await serve();
  const allow = (hosts: string[]) => docket.app.ok('PUT', '/v1/allowed-hosts', { body: { hosts } });
  await allow(peer.hosts.slice(0, 1));
  const body = { name: 'crm', url: peer.server.url, approval: 'allow' };
  const { id } = await docket.app.ok('POST', '/v1/mcp-servers', { user: 'cy', body });
  const { path, signIn } = signingIn(id);
  const blocked = expect.stringContaining(`${peer.issuer.host} is a private address`);
  const begun = await docket.app.call('POST', `${path}/authorize`, { user: 'cy' });
  expect([begun.status, begun.body.error.message]).toEqual([403, blocked]);

  await allow(peer.hosts);
  await signIn('cy');
  await allow(peer.hosts.slice(0, 1));
  peer.access.clear();
  expect([(await send('cy')).output, peer.refreshes]).toEqual([blocked, 0]);
});
