import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startApp, type TestApp } from '@/test/app';
import { takeDueDate } from './dates';
import { demoPrompts } from './prompts';

let app: TestApp;
beforeAll(async () => {
  app = await startApp({ DOCKET_UTILITY_MODEL: undefined });
});
afterAll(() => app.stop());

const titlesOf = async (user: string): Promise<string[]> => {
  const { data } = await app.ok('GET', '/v1/todos', { user });
  return data.map((todo: { title: string }) => todo.title);
};
const say = async (user: string, text: string): Promise<string> =>
  (await app.chat(text, { user_id: user, session_id: 'demo' })).message.content;

test('it answers nothing until an admin picks it', async () => {
  const messages = [{ role: 'user', content: demoPrompts[0] }];

  const unset = await app.call('POST', '/v1/chat', { body: { messages } });
  const named = await app.call('POST', '/v1/chat', { body: { messages, model: 'demo/rules' } });

  expect(unset.body.error.code).toBe('model_not_configured');
  expect(named.status).toBeGreaterThanOrEqual(400);
});

describe('once picked', () => {
  beforeAll(() => app.ok('PATCH', '/v1/model-settings', { body: { main: 'demo/rules' } }));

  test.each(demoPrompts)('“%s” calls real tools, and reports no usage', async (prompt) => {
    const turn = await app.chat(prompt);

    expect(turn).toMatchObject({ status: 'completed', usage: { input_tokens: null } });
    expect(new Set(turn.tool_calls.map((call: { status: string }) => call.status))).toEqual(
      new Set(['ok']),
    );
  });

  test('it quotes a passage that it finds, with a link to it', async () => {
    const body = { title: 'Travel [2027]', content: 'Hotels cost 180 euros at most.' };
    const { url } = await app.ok('POST', '/v1/wiki', { user: 'kim', body });

    expect(await say('kim', 'Search my documents for hotel costs')).toContain(
      `“${body.content}” ([Travel \\[2027\\]](${url}?revision=1&passage=0))`,
    );
  });

  test('a plan is two handoffs at once, and the answer lists the todos that they made', async () => {
    const turn = await app.chat('Plan a product launch and a team offsite', { user_id: 'pia' });
    await app.until(turn.turn_id, 'sealed', { user: 'pia' });

    const { events } = await app.ok('GET', `/v1/receipts/${turn.turn_id}`, { user: 'pia' });
    const types: string[] = events.map((event: { type: string }) => event.type);
    expect(types.filter((type) => type.startsWith('handoff'))).toEqual([
      'handoff_started',
      'handoff_started',
      'handoff_finished',
      'handoff_finished',
    ]);
    expect(types).not.toContain('hook_model_called');
    expect(events[types.indexOf('model_responded')].payload).toMatchObject({
      demo: true,
      host: null,
    });
    const titles = await titlesOf('pia');
    expect(titles).toHaveLength(6);
    for (const title of titles) expect(turn.message.content).toContain(title);
  });

  test('it remembers a fact whole, and tells it in another chat', async () => {
    const fact = `I take my tea ${'very '.repeat(50)}strong.`;
    await say('ida', `Please remember that ${fact}`);

    const turn = await app.chat('What do you remember?', { user_id: 'ida' });
    expect(turn.message.content).toContain(`- ${fact}`);
  });

  test('a single goal is split into preparation and follow-up', async () => {
    await say('sam', 'Please help me plan my birthday party.');

    expect(await titlesOf('sam')).toEqual(
      expect.arrayContaining([
        'Draft the schedule for my birthday party',
        'Collect feedback on my birthday party',
      ]),
    );
  });

  test('it adds, lists and completes todos in one conversation', async () => {
    expect(await say('tom', 'What is on my todo list?')).toBe('You have no open todos.');
    expect(await say('tom', 'Add a todo to call *Ann* tomorrow')).toMatch(
      /^Added: Call \\\*Ann\\\* \(due \d{4}-\d\d-\d\d\)\.$/,
    );
    await say('tom', 'Remind me to call the bank');
    expect(await say('tom', 'Complete call')).toMatch(/^Several todos match/);
    expect(await say('tom', 'Complete the moon')).toMatch(/^No open todo matches/);
    expect(await say('tom', 'Mark call the bank as done')).toBe('Done: Call the bank.');

    const list = await say('tom', 'Show my tasks');
    expect(list).toContain('Ann');
    expect(list).not.toContain('bank');
  });

  test('it sets reminders for a delay, a time or a rhythm, and lists them', async () => {
    expect(await say('rae', 'Remind me to stretch in an hour')).toMatch(
      /^I will remind you.*Stretch/,
    );
    await say('rae', 'Remind me tomorrow at 5:30 pm to go to the gym');
    await say('rae', 'Remind me about the stand-up every weekday at 9');
    expect(await say('rae', 'Remind me to nap at 25:00')).toContain('did not succeed');

    const list = await say('rae', 'Show my reminders');
    expect(list).toMatch(/Go to the gym: \w+ [\d-]+ 17:30/);
    expect(list).toContain('The stand-up: Every weekday at 09:00');
  });

  test('it reads out the real policy', async () => {
    expect(await say('ann', 'What are you allowed to do?')).toMatch(/Allowed:.*`create_todo`/);
  });

  test('to anything else it says what it cannot do, and calls nothing', async () => {
    const turn = await app.chat('Why is the sky blue?');

    expect(turn.message.content).toMatch(/not a language model\. I cannot/);
    expect(turn.tool_calls).toEqual([]);
  });
});

test.each([
  ['pay rent tomorrow', 'pay rent', '2027-01-01'],
  ['pay rent by Monday', 'pay rent', '2027-01-04'],
  ['pay rent on Thursday', 'pay rent', '2027-01-07'],
  ['read the Monday report', 'read the Monday report', undefined],
])('on Thursday 31 December, “%s” is “%s”, due %s', (text, title, due) => {
  expect(takeDueDate(text, '2026-12-31')).toEqual({ title, due });
});
