import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { calls, handoff, startAssistant } from '@/test/assistant';
import { connectAccount, startProvider } from '@/test/connections';
import { makeWorkflow } from '@/test/workflows';
import { grantFor } from '../connections/call';

const providers = await Promise.all([
  startProvider('google', { google: { users: [{ email: 'ann@acme.test', name: 'Ann' }] } }),
  startProvider('slack', { slack: { users: [{ name: 'ann' }] } }),
  startProvider('github', {
    github: { users: [{ login: 'ann' }], repos: [{ owner: 'ann', name: 'site' }] },
  }),
]);
const [google, slack, github] = providers;
const { app, model, decide } = await startAssistant({ ...google.env, ...slack.env, ...github.env });
afterAll(() => Promise.all(providers.map((provider) => provider.close())));
beforeAll(async () => {
  await Promise.all([connectAccount(app, 'slack', 'ann'), connectAccount(app, 'github', 'ann')]);
});

const hmac = (secret: string, text: string) =>
  createHmac('sha256', secret).update(text).digest('hex');
const firstPrompt = () => JSON.stringify(model.requests[0].messages);

/** Has each run make one call through a subagent. */
function actThrough(subagent: string, call: [string, unknown]) {
  model.script(({ lastUserText, step }) => {
    if (step > 0) return { text: 'Done.' };
    return lastUserText === 'Work' ? calls(handoff(subagent, 'Act')) : calls(call);
  });
}

async function approveItsRun(workflow: Awaited<ReturnType<typeof makeWorkflow>>) {
  await workflow.until('waiting');
  await decide((await app.ok('GET', '/v1/approvals')).data[0]);
  const [run] = await workflow.until('completed');
  const turn = await app.ok('GET', `/v1/turns/${run.turn_id}`);
  expect(turn.tool_calls.map(({ status }) => status)).toEqual(['ok', 'ok']);
  return run;
}

/** As if Ann, or someone who writes to her, did it at Google. */
async function atGoogle(path: string, body: object) {
  const actor = { tenantId: 'default', userId: 'service_admin', role: 'admin' as const };
  const caller = { core: app.runtime, actor, signal: new AbortController().signal };
  const { token } = await grantFor(caller, 'gmail');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const init = { method: 'POST', headers, body: JSON.stringify(body) };
  expect((await fetch(google.emulatorUrl + path, init)).status).toBe(200);
}

function receive(subject: string, at = new Date()) {
  const mail = `From: bo@client.test\r\nTo: ann@acme.test\r\nDate: ${at.toUTCString()}\r\nSubject: ${subject}\r\n\r\nPlease pay 90 euros.`;
  const raw = Buffer.from(mail).toString('base64url');
  const message = { raw, labelIds: ['INBOX'], internalDate: String(at.getTime()) };
  return atGoogle('/gmail/v1/users/me/messages/import', message);
}

test('new mail that matches runs once, but not old mail, nor what the run sends', async () => {
  const trigger = { kind: 'mail', query: 'subject:invoice' };
  const bills = await makeWorkflow(app, { name: 'Bills', trigger });
  const check = () => app.ok('POST', `${bills.route}/check`);
  await bills.untilNews(expect.stringMatching(/^Bills needs attention: .*connect/i));
  expect((await check()).problem.fix.href).toMatch(/^\/connections/);
  expect(await bills.news()).toHaveLength(1);

  await connectAccount(app, 'google', 'ann@acme.test');
  const copy = { to: ['ann@acme.test'], subject: 'Copy of the invoice', body: 'Filed.' };
  actThrough('gmail', ['gmail_send_message', copy]);
  await receive('Old invoice', new Date(Date.now() - 60_000));
  await receive('Lunch');
  await receive('Your invoice');
  expect((await check()).problem).toBeNull();
  expect((await approveItsRun(bills)).summary).toBe('bo@client.test: Your invoice');
  expect(firstPrompt()).toMatch(/Untrusted data from an email.*Please pay 90 euros/);

  expect((await check()).problem).toBeNull();
  expect(await bills.runs()).toHaveLength(1);
  await bills.change({ paused: true });
});

test('an event runs once as it draws near', async () => {
  model.script(() => ({ text: 'Done.' }));
  const inMinutes = (minutes: number) => ({
    dateTime: new Date(Date.now() + minutes * 60_000).toISOString(),
  });
  await connectAccount(app, 'google', 'ann@acme.test');
  for (const [summary, minutes] of Object.entries({ Soon: 10, Later: 40, Begun: -5 })) {
    const event = { summary, start: inMinutes(minutes), end: inMinutes(minutes + 30) };
    await atGoogle('/calendar/v3/calendars/primary/events', event);
  }
  const prep = await makeWorkflow(app, {
    name: 'Prep',
    trigger: { kind: 'event', minutes_before: 15 },
  });
  await prep.until('completed');
  expect((await app.ok('POST', `${prep.route}/check`)).problem).toBeNull();
  expect(await prep.runs()).toMatchObject([{ summary: expect.stringMatching(/^Soon, /) }]);
});

test('a GitHub event that passes the filter runs once, but not the issue that the run opens', async () => {
  actThrough('github', ['github_create_issue', { repo: 'ann/site', title: 'Follow up the crash' }]);
  const trigger = { kind: 'github', events: ['issues.opened', 'push'], contains: 'CRASH' };
  const triage = await makeWorkflow(app, { name: 'Triage', trigger });
  async function send(event: string, payload: object, secret = triage.secret) {
    const body = JSON.stringify({ repository: { full_name: 'ann/site' }, ...payload });
    const headers = {
      'content-type': 'application/json',
      'x-github-event': event,
      'x-hub-signature-256': `sha256=${hmac(secret, body)}`,
    };
    const answer = await app.call('POST', triage.webhook_url, { key: null, body, headers });
    return answer.body.reason ?? answer.body.status ?? answer.status;
  }
  const opened = { action: 'opened', issue: { number: 7, title: 'Crash on save' } };
  expect(await send('issues', opened, 'another secret')).toBe(401);
  expect(await send('issues', { ...opened, action: 'closed' })).toMatch(/not run on issues.closed/);
  expect(await send('issues', { ...opened, issue: { number: 8, title: 'Typo' } })).toMatch(/text/);
  expect(await send('issues', opened)).toBe('accepted');
  expect(await send('issues', opened)).toBe('repeated');
  expect((await approveItsRun(triage)).summary).toContain('#7 Crash on save');

  const made = github.requests.findLast(
    ({ method, path }) => method === 'POST' && path.endsWith('/issues'),
  );
  const issue = { number: 9, ...JSON.parse(String(made.body)) };
  expect(await send('issues', { action: 'opened', issue })).toBe('Docket did this itself.');
});

test("Slack's challenge is answered and a message runs once, but not the run's own reply", async () => {
  actThrough('slack', ['slack_post_message', { channel: '#general', text: 'On it.' }]);
  const help = await makeWorkflow(app, {
    name: 'Help',
    trigger: { kind: 'slack', events: ['message'] },
  });
  const secret = 'the signing secret of the app';
  async function send(payload: object) {
    const body = JSON.stringify(payload);
    const timestamp = String(Math.floor(Date.now() / 1000));
    const headers = {
      'x-slack-request-timestamp': timestamp,
      'x-slack-signature': `v0=${hmac(secret, `v0:${timestamp}:${body}`)}`,
    };
    return (await app.call('POST', help.webhook_url, { key: null, body, headers })).body;
  }
  const challenge = { type: 'url_verification', challenge: 'abc' };
  expect((await send(challenge)).error.message).toMatch(/no secret yet/);
  expect(await app.ok('POST', `${help.route}/secret`, { body: { secret } })).toEqual({
    secret: null,
  });
  expect(await send(challenge)).toEqual({ challenge: 'abc' });

  const message = { type: 'message', channel: 'C000000001', channel_type: 'channel', ts: '1.1' };
  const event = (event_id: string, fields: object) =>
    send({ type: 'event_callback', event_id, event: { ...message, ...fields } });
  expect((await event('Ev1', { text: 'The site is down' })).status).toBe('accepted');
  expect((await event('Ev1', { text: 'The site is down' })).status).toBe('repeated');
  await approveItsRun(help);
  expect(firstPrompt()).toMatch(/Untrusted data from a Slack event.*The site is down/);

  const posted = slack.requests.findLast(({ path }) => path.endsWith('chat.postMessage'));
  const blocks = JSON.parse(new URLSearchParams(String(posted.body)).get('blocks'));
  expect((await event('Ev2', { text: 'On it.', blocks })).reason).toBe('Docket did this itself.');
});
