import { eq } from 'drizzle-orm';
import { describe, expect, test, vi } from 'vitest';
import { calls, startAssistant, steps } from '@/test/assistant';
import { inboxLimits } from '../inbox/notification';
import { notifications } from '../inbox/schema';
import { dropOldest } from '../inbox/write';
import { fireReminder } from './fire';
import { reminderLimits } from './reminder';
import { reminders } from './schema';
import { timingOf } from './timing';

const { app, model } = await startAssistant();
const berlin = 'Europe/Berlin';
const daily = { every: 'day', at: ['09:00'] };
const year = new Date().getUTCFullYear() + 1;

const set = (user: string, body: object) =>
  app.ok('POST', '/v1/reminders', { user, body: { title: 'Stretch', timezone: berlin, ...body } });
const inboxOf = async (user: string, query = '') =>
  (await app.ok('GET', `/v1/inbox${query}`, { user })).data;
const minutesUntil = (time: string) => Math.round((Date.parse(time) - Date.now()) / 60_000);

/** Makes it due at that time, as if the time had come, and returns its alarm. */
async function makeDue(id: string, at = new Date()) {
  await app.runtime.db.update(reminders).set({ dueAt: at }).where(eq(reminders.id, id));
  return { id, at };
}

describe('in Berlin', () => {
  const dueAt = (asked: object, now: string) => timingOf(asked, berlin, new Date(now)).dueAt;

  test.each([
    [{ at: '2027-03-28T09:00' }, '2027-03-28T07:00Z'],
    [{ at: '2027-03-28T02:30' }, '2027-03-28T01:30Z'],
    [{ at: '2027-10-31T02:30:15' }, '2027-10-31T00:30:15Z'],
    [{ at: '2027-07-01T09:00:00-04:00' }, '2027-07-01T13:00Z'],
    [{ in_minutes: 24 * 60 }, '2027-03-28T12:00Z'],
    [{ repeat: daily }, '2027-03-28T07:00Z'],
  ])('%j is due at %s', (asked, instant) => {
    expect(dueAt(asked, '2027-03-27T12:00Z')).toEqual(new Date(instant));
  });

  test.each([
    [`${year}-03`, '09:00', 31],
    [`${year}-03`, '02:30', 31],
    [`${year}-10`, '02:30', 31],
  ])('each day of %s fires once at %s', async (month, at, days) => {
    const user = `berlin ${month} ${at}`;
    const range = { starts: `${month}-24`, ends: `${month}-${days}` };
    let reminder = await set(user, { repeat: { every: 'day', at, ...range } });
    const dates = [];
    while (reminder.next_at) {
      dates.push(new Date(reminder.next_at).toLocaleDateString('sv', { timeZone: berlin }));
      await fireReminder(app.runtime, { id: reminder.id, at: new Date(reminder.next_at) });
      reminder = await app.ok('GET', `/v1/reminders/${reminder.id}`, { user });
    }
    expect(dates).toEqual([24, 25, 26, 27, 28, 29, 30, 31].map((day) => `${month}-${day}`));
    expect(await inboxOf(user)).toHaveLength(8);
  });
});

test("the tools work on the user's clock, and say what is wrong", async () => {
  const [first, second, third] = await Promise.all(
    ['One', 'Two', 'Three'].map((title) => set('tia', { title, at: `${year}-01-05T08:00` })),
  );
  model.script(
    steps(
      calls(
        ['create_reminder', { title: 'Call', at: `${year}-07-01 17:30`, repeat: null, notes: '' }],
        [
          'update_reminder',
          { id: first.id, repeat: { every: 'week', weekdays: 'mon', at: '07:00' } },
        ],
        ['snooze_reminder', { id: second.id, minutes: 30 }],
        ['cancel_reminder', { id: third.id }],
        ['create_reminder', { title: 'Past', at: '2020-01-01T09:00' }],
        ['create_reminder', { title: 'Both', in_minutes: 5, repeat: daily }],
        ['create_reminder', { title: 'Unreal', at: `${year}-02-30T09:00` }],
        ['create_reminder', { title: 'Far', at: '2999-01-01T09:00' }],
        ['create_reminder', { title: 'Over', repeat: { ...daily, ends: '2020-01-01' } }],
      ),
      calls(['list_reminders']),
    ),
  );

  const turn = await app.chat('Go', { user_id: 'tia', timezone: 'America/New_York' });

  const outputs = turn.tool_calls.map((call: { output: unknown }) => JSON.stringify(call.output));
  expect(outputs.slice(0, 9)).toEqual(
    [
      `${year}-07-01 17:30 (America/New_York`,
      'Every Monday at 07:00',
      `${year}-01-05 08:30 (Europe/Berlin`,
      '"cancelled":true',
      'has passed. It is now',
      'exactly one of',
      'at: Use a time like',
      '10 years ahead',
      'never fire again',
    ].map((text) => expect.stringContaining(text)),
  );
  const titles = turn.tool_calls[9].output.upcoming.map(({ title }: { title: string }) => title);
  expect(titles.toSorted()).toEqual(['Call', 'One', 'Two']);
});

test('one that is due after a restart wakes a waiting browser, and nobody else', async () => {
  const reminder = await set('ron', { in_minutes: 0.02, notes: 'Gently' });
  await app.restart();

  let status = { version: '', unread: 0 };
  while (status.unread === 0) {
    status = await app.ok('GET', `/v1/inbox/status?after=${status.version}`, { user: 'ron' });
  }

  const item = { kind: 'reminder', title: 'Stretch', body: 'Gently', subject_id: reminder.id };
  expect(status).toMatchObject({ unread: 1, approvals: 0, latest: [item] });
  expect(await app.ok('GET', '/v1/inbox/status', { user: 'eve' })).toMatchObject({ unread: 0 });
  expect((await app.ok('GET', '/v1/reminders?status=done', { user: 'ron' })).data).toHaveLength(1);
});

test('a week of missed firings makes one, which says that it is late, however many ring', async () => {
  const { id } = await set('lea', { repeat: daily });
  const alarm = await makeDue(id, new Date(Date.now() - 7 * 86_400_000));

  await Promise.all([1, 2, 3, 4].map(() => fireReminder(app.runtime, alarm)));

  expect(await inboxOf('lea')).toMatchObject([
    { body: expect.stringMatching(/^Late: it was due/) },
  ]);
  const { next_at: next } = await app.ok('GET', `/v1/reminders/${id}`, { user: 'lea' });
  expect(Date.parse(next)).toBeGreaterThan(Date.now());
  expect(minutesUntil(next)).toBeLessThanOrEqual(25 * 60);
});

test('the alarm of a time that was changed or cancelled does nothing', async () => {
  const user = 'cal';
  const both = [await set(user, { in_minutes: 60 }), await set(user, { in_minutes: 60 })];
  await app.ok('PATCH', `/v1/reminders/${both[0].id}`, { user, body: { in_minutes: 90 } });
  await app.ok('DELETE', `/v1/reminders/${both[1].id}`, { user });

  for (const { id, next_at: at } of both) await fireReminder(app.runtime, { id, at: new Date(at) });

  expect(await inboxOf(user)).toEqual([]);
});

test('a snooze reads the notification and fires again, and the rhythm then goes on', async () => {
  const user = 'sue';
  const { id, next_at: usual } = await set(user, { repeat: { ...daily, starts: `${year}-02-01` } });
  const early = await set(user, { repeat: { ...daily, starts: `${year}-02-01` } });
  const later = await app.ok('POST', `/v1/reminders/${early.id}/snooze`, { user, body: {} });
  expect(Date.parse(later.next_at) - Date.parse(usual)).toBe(600_000);
  const misnamed = { title: 'Water', in_minutes: 5, recurrence: daily };
  const refused = await app.call('POST', '/v1/reminders', { user, body: misnamed });
  expect(refused.body.error.message).toContain('recurrence');
  await fireReminder(app.runtime, await makeDue(id));

  const snoozed = await app.ok('POST', `/v1/reminders/${id}/snooze`, { user, body: {} });
  expect([snoozed.snoozed, minutesUntil(snoozed.next_at)]).toEqual([true, 10]);
  await fireReminder(app.runtime, { id, at: new Date(snoozed.next_at) });

  expect(await inboxOf(user)).toMatchObject([{ read: false }, { read: true }]);
  const after = await app.ok('GET', `/v1/reminders/${id}`, { user });
  expect(after).toMatchObject({ snoozed: false, next_at: usual });
});

test('a new zone keeps the time on the clock, and new words keep the time', async () => {
  const { id } = await set('zoe', { at: `${year}-07-01T09:00` });
  const change = (body: object) => app.ok('PATCH', `/v1/reminders/${id}`, { user: 'zoe', body });

  expect((await change({ title: 'Run' })).next_at).toBe(`${year}-07-01T07:00:00.000Z`);
  expect((await change({ timezone: 'Asia/Tokyo' })).next_at).toBe(`${year}-07-01T00:00:00.000Z`);
});

test('notifications are read, unread and dismissed by their owner alone', async () => {
  const user = 'ida';
  const { id } = await set(user, { repeat: daily });
  for (const ago of [2000, 1000]) {
    await fireReminder(app.runtime, await makeDue(id, new Date(Date.now() - ago)));
  }
  const [newer, older] = await inboxOf(user);
  const foreign = await Promise.all([
    app.call('PATCH', `/v1/inbox/${newer.id}`, { user: 'eve', body: { read: true } }),
    app.call('DELETE', `/v1/inbox/${newer.id}`, { user: 'eve' }),
    app.call('GET', `/v1/reminders/${id}`, { user: 'eve' }),
    app.call('PATCH', `/v1/reminders/${id}`, { user: 'eve', body: { title: 'Mine' } }),
    app.call('POST', `/v1/reminders/${id}/snooze`, { user: 'eve', body: {} }),
    app.call('DELETE', `/v1/reminders/${id}`, { user: 'eve' }),
  ]);
  expect(new Set(foreign.map(({ status }) => status))).toEqual(new Set([404]));

  const { version } = await app.ok('GET', '/v1/inbox/status', { user });
  const woken = vi.fn();
  const waiting = app.ok('GET', `/v1/inbox/status?after=${version}`, { user }).then(woken);
  const page = await app.ok('GET', '/v1/inbox?limit=1', { user });
  expect(await inboxOf(user, `?cursor=${page.next_cursor}`)).toEqual([older]);
  expect(woken).not.toHaveBeenCalled();
  await app.ok('POST', '/v1/inbox/read', { user, body: {} });
  await waiting;
  expect(woken).toHaveBeenCalledWith(expect.objectContaining({ unread: 0, latest: [] }));

  await app.ok('PATCH', `/v1/inbox/${older.id}`, { user, body: { read: false } });
  expect(await inboxOf(user, '?status=unread')).toEqual([older]);
  await app.ok('DELETE', `/v1/inbox/${older.id}`, { user });
  expect(await inboxOf(user)).toEqual([{ ...newer, read: true }]);
});

test('reminders and notifications have their limits', async () => {
  const { db } = app.runtime;
  const owner = { tenantId: 'default', userId: 'max' };
  const many = (length: number) =>
    Array.from({ length }, (_, index) => ({ ...owner, id: `max_${index}`, title: `${index}` }));
  const dueAt = new Date(`${year}-06-01`);
  await db
    .insert(reminders)
    .values(
      many(reminderLimits.upcoming).map((row) => Object.assign(row, { timezone: berlin, dueAt })),
    );
  const rest = { kind: 'reminder', body: '', href: '/inbox' } as const;
  await db
    .insert(notifications)
    .values(many(inboxLimits.kept + 2).map((row) => Object.assign(row, rest)));

  await expect(set('max', { in_minutes: 5 })).rejects.toThrow('200 reminders');
  await app.ok('POST', '/v1/reminders/max_0/snooze', { user: 'max', body: {} });
  await dropOldest(db, owner);
  expect((await app.ok('GET', '/v1/inbox/status', { user: 'max' })).unread).toBe(inboxLimits.kept);
  expect(await db.$count(notifications, eq(notifications.id, 'max_1'))).toBe(0);
});
