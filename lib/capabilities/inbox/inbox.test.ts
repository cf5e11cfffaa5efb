import { eq, inArray, sql } from 'drizzle-orm';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { loadConfig } from '@/lib/platform/config';
import { newId } from '@/lib/platform/ids';
import { calls, startAssistant, steps } from '@/test/assistant';
import { smtpLogin, startSmtpServer } from '@/test/smtp-server';
import { deliverMail } from './mail/deliver';
import { mailEnvironment } from './mail/settings';
import { kinds } from './notification';
import { notify } from './notify';
import { notifications } from './schema';

const smtp = await startSmtpServer();
afterAll(() => smtp.close());
const { app, model } = await startAssistant({ DOCKET_URL: 'https://docket.example.com' });
const { db } = app.runtime;

async function addUser(name: string, role = 'member'): Promise<string> {
  const body = {
    name,
    email: `${name.toLowerCase()}@example.com`,
    role,
    password: 'long enough words',
  };
  return (await app.ok('POST', '/v1/users', { body })).id;
}
const [mia, ada, bob] = [await addUser('Mia'), await addUser('Ada', 'admin'), await addUser('Bob')];
const inboxOf = async (user: string) => (await app.ok('GET', '/v1/inbox', { user })).data;
const failures = async () => (await app.ok('GET', '/v1/mail-settings/failures')).data;
const useSmtp = (changes = {}) =>
  app.call('PUT', '/v1/mail-settings', { body: { ...smtp.settings, ...changes } });

/** A notification with no job, so that the test decides when it is mailed. */
async function pending(userId = mia, more: Partial<typeof notifications.$inferInsert> = {}) {
  const text = { kind: 'reminder', title: 'Stretch', body: '', href: '/inbox' } as const;
  const id = newId('notification');
  await db.insert(notifications).values({ id, tenantId: 'default', userId, ...text, ...more });
  return id;
}

async function deliverNow(...ids: string[]) {
  const past = sql`now() - interval '1 hour'`;
  const change = { mailAt: past, createdAt: past };
  await db.update(notifications).set(change).where(inArray(notifications.id, ids));
  await Promise.all(ids.map((id) => deliverMail(app.runtime, id)));
}

describe('mail', () => {
  beforeEach(async () => {
    await db.delete(notifications);
    smtp.received.length = 0;
    await useSmtp();
    await app.ok('PUT', '/v1/me/mail', { user: mia, body: { kinds } });
    return () => app.ok('DELETE', '/v1/mail-settings');
  });

  test('the test mail goes out or says why not, and the password stays where it is', async () => {
    const sendTest = () => app.call('POST', '/v1/mail-settings/test', { user: ada });
    const kept = await useSmtp({ password: undefined, from: 'new@example.com' });
    expect(JSON.stringify(kept.body)).not.toContain(smtpLogin.password);
    expect((await sendTest()).body).toEqual({ to: 'ada@example.com' });

    expect((await useSmtp({ password: undefined, host: 'localhost' })).status).toBe(400);
    expect((await useSmtp({ from: 'a@example.com\r\nBcc: b@example.com' })).status).toBe(400);
    await useSmtp({ password: 'wrong' });
    expect((await sendTest()).body.error.message).toMatch(/Invalid login.*535/);
    await useSmtp({ security: 'starttls' });
    expect((await sendTest()).body.error.message).toContain('STARTTLS');
    expect(smtp.received).toHaveLength(1);
    expect((await app.call('GET', '/v1/mail-settings', { user: mia })).status).toBe(403);
  });

  test('text stays text, and the mail is marked as automatic', async () => {
    const title = 'Done <b>\r\nBcc: eve@example.com';
    const body = '<img src=x onerror="1">\n.\nGrüße';
    await db.transaction((tx) =>
      notify(
        app.runtime,
        tx,
        { tenantId: 'default', userId: mia },
        { kind: 'workflow', title, body, href: '/workflows/1' },
      ),
    );

    await vi.waitFor(() => expect(smtp.received).toHaveLength(1), 15_000);
    const [mail] = smtp.received;
    expect(mail?.to).toEqual(['mia@example.com']);
    expect(mail?.headers.split('\n')).toEqual(
      expect.arrayContaining([
        'Subject: Done <b> Bcc: eve@example.com',
        'X-Docket-Notification: workflow',
        'Auto-Submitted: auto-generated',
      ]),
    );
    const [plain, html] = mail?.body.split('text/html') ?? [];
    expect(plain).toContain(body.replaceAll('\n', '\r\n'));
    expect(html).not.toMatch(/<img|<b>/);
    expect(html).toContain('href="https://docket.example.com/workflows/1"');
  });

  test('workers that race send one mail, and only to those who chose it', async () => {
    const id = await pending();
    await app.ok('PUT', '/v1/me/mail', { user: bob, body: { kinds: ['workflow'] } });

    await deliverNow(id, id, id, await pending(bob));
    await deliverNow(id);

    expect(smtp.received).toMatchObject([{ to: ['mia@example.com'] }]);
  });

  test('what the server did not take is tried again, and the admin sees it meanwhile', async () => {
    const id = await pending();
    await useSmtp({ password: 'wrong' });
    await deliverNow(id);
    expect(await failures()).toMatchObject([{ to: 'mia@example.com', status: 'retrying' }]);

    await useSmtp();
    smtp.replies.push(451);
    await deliverNow(id);
    await deliverMail(app.runtime, id);
    expect(await failures()).toMatchObject([{ error: expect.stringContaining('451') }]);

    await deliverNow(id);
    expect([smtp.received.length, await failures()]).toEqual([1, []]);
  });

  test('what was refused for good, cut off or crashed on is never sent again', async () => {
    const ids = [await pending(), await pending(), await pending(mia, { mail: 'sending' })];
    smtp.replies.push(550, 'cut');

    for (const id of [...ids, ...ids]) await deliverNow(id);

    expect(smtp.received).toHaveLength(1);
    const listed = await failures();
    expect(listed).toMatchObject([
      { status: 'unknown' },
      { status: 'unknown' },
      { status: 'failed' },
    ]);
    expect(JSON.stringify(listed)).not.toContain('Stretch');
  });

  test("a chat's approvals share one mail, after a pause, less those decided by then", async () => {
    model.script(
      steps(calls(...['a', 'b', 'c'].map((to): [string, object] => ['mail__send', { to }]))),
    );
    const turn = await app.chat('Tell them', { user_id: mia });
    const status = () => app.ok('GET', '/v1/inbox/status', { user: mia });
    const ids: string[] = (await status()).latest.map(({ id }: { id: string }) => id);
    await Promise.all(ids.map((id) => deliverMail(app.runtime, id)));
    expect([ids.length, smtp.received, await inboxOf(mia)]).toEqual([3, [], []]);

    const body = { decision: 'deny' };
    await app.ok('POST', `/v1/approvals/${turn.approvals[0].id}`, { user: mia, body });
    await deliverNow(...ids);

    await vi.waitFor(() => expect(smtp.received).toHaveLength(1), 15_000);
    expect(smtp.received[0]?.body.match(/<h2/g)).toHaveLength(2);
    expect(await status()).toMatchObject({ approvals: 2, latest: { length: 2 } });
    await app.ok('DELETE', `/v1/sessions/${turn.session_id}`, { user: mia });
    await vi.waitFor(async () => {
      expect(await db.$count(notifications, eq(notifications.userId, mia))).toBe(0);
      expect(await status()).toMatchObject({ approvals: 0 });
    }, 15_000);
  });
});

test('the environment can set the mail server, and names what is missing', () => {
  const read = (env: object) =>
    mailEnvironment(loadConfig({ DOCKET_SMTP_HOST: 'mx', ...env })).smtp;

  expect(() => read({})).toThrow('DOCKET_SMTP_FROM must be set along with DOCKET_SMTP_HOST.');
  expect(read({ DOCKET_SMTP_FROM: 'd@example.com', DOCKET_SMTP_SECURITY: 'tls' })).toMatchObject({
    host: 'mx',
    port: 465,
  });
});

describe('support tickets', () => {
  const post = (user: string, path: string, body: object) => app.call('POST', path, { user, body });

  test('one goes from a chat to the admins and back, and each side is told', async () => {
    const input = { subject: 'VPN <down>', description: 'Since noon.', priority: 'urgent' };
    model.script(steps(calls(['create_support_ticket', input])));
    const turn = await app.chat('Get help', { user_id: bob });
    const { id } = turn.tool_calls[0].output;
    const [own, queued] = [`/v1/tickets/${id}`, `/v1/support-queue/${id}`];
    const origin = { turn_id: turn.turn_id, session_id: turn.session_id };
    expect(await app.ok('GET', own, { user: bob })).toMatchObject(origin);
    expect(
      (await app.ok('GET', '/v1/support-queue?status=open', { user: ada })).data,
    ).toMatchObject([{ ...origin, session_id: null, number: 1, user: { name: 'Bob' } }]);

    const answered = await post(ada, queued, { message: 'Restart it.', close: true });
    const reopened = await post(bob, own, { message: 'Still down.' });
    const again = await post(ada, queued, { message: 'Now?' });
    expect([answered, reopened, again].map(({ body }) => body.status)).toEqual([
      'closed',
      'open',
      'answered',
    ]);
    expect(again.body.messages).toMatchObject(
      ['user', 'support', 'user', 'support'].map((from) => ({ from })),
    );
    expect(await inboxOf(ada)).toMatchObject([
      { title: 'Bob replied to ticket #1: VPN <down>', href: `/admin/tickets/${id}` },
      { title: 'Bob filed urgent ticket #1: VPN <down>', body: 'Since noon.' },
    ]);
    expect(await inboxOf(bob)).toMatchObject([
      { title: 'Ada answered ticket #1: VPN <down>', href: `/tickets/${id}` },
      { title: 'Ada answered and closed ticket #1: VPN <down>' },
    ]);

    model.script(steps(calls(['list_support_tickets'])));
    const asked = await app.chat('Any news?', { user_id: bob });
    expect(asked.tool_calls[0].output.tickets).toMatchObject([{ id, answer: 'Now?' }]);
    const refused = await Promise.all([
      app.call('GET', own, { user: mia }),
      post(mia, own, { close: true }),
      post(bob, queued, { message: 'I am support.' }),
      post(bob, own, { message: '  ' }),
      post(bob, own, {}),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([404, 404, 403, 400, 400]);
  });

  test('those filed at once get a number each, up to the limit', async () => {
    const ticket = { subject: 'Help', description: 'Please.' };
    const filed = await Promise.all(
      Array.from({ length: 22 }, () => post(mia, '/v1/tickets', ticket)),
    );

    expect(new Set(filed.flatMap(({ body }) => body.number ?? [])).size).toBe(20);
    expect(filed.filter(({ status }) => status === 409)).toHaveLength(2);
  });
});
