import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { origin, startApp, type TestApp } from '@/test/app';
import { createTestDatabase } from '@/test/database';
import { startScriptedModel } from '@/test/scripted-model';
import { signed } from '@/test/webhooks';
import { dailyLater, makeWorkflow } from '@/test/workflows';
import { advance } from './advance';
import { deliver } from './deliver';
import { takeDue } from './due';

// The embedded database belongs to one process, so these need TEST_DATABASE_URL.
describe.runIf(process.env.TEST_DATABASE_URL)('two replicas', () => {
  let one: TestApp, two: TestApp, database, model;
  const timesAsked = (prompt: string) =>
    model.requests.filter(({ lastUserText }) => lastUserText === prompt).length;

  beforeAll(async () => {
    database = await createTestDatabase();
    model = await startScriptedModel(() => ({ text: 'Done.' }));
    const env = {
      OPENAI_BASE_URL: model.url,
      DOCKET_SECRET: 'shared by both replicas',
      DATABASE_URL: database.url,
    };
    [one, two] = await Promise.all([startApp(env), startApp(env)]);
  });

  afterAll(async () => {
    await Promise.all([one.stop(), two.stop(), model.close()]);
    await database.drop();
  });

  test('that hear the same alarm at once make one run, and tell the owner once', async () => {
    const daily = await makeWorkflow(one, {
      name: 'Daily',
      prompt: 'Brief',
      trigger: dailyLater(),
    });
    const alarm = { id: daily.id, at: new Date(Date.now() - 3 * 86_400_000) };
    await daily.dueAt(alarm.at);
    const everywhere = [one, two, one, two].map(({ runtime }) => runtime);
    await Promise.all(everywhere.map((core) => takeDue(core, alarm)));
    await Promise.all(everywhere.map((core) => advance(core, daily.id)));
    await daily.until('completed');
    await Promise.all(everywhere.map((core) => advance(core, daily.id)));

    // As after a clock that was set back.
    await daily.dueAt(alarm.at);
    await takeDue(two.runtime, alarm);
    expect(await daily.runs()).toHaveLength(1);
    expect(await daily.news()).toEqual(['Daily finished: Done.']);
    expect(timesAsked('Brief')).toBe(1);
  });

  test('that are each sent the same deliveries run each once', async () => {
    const trigger = { kind: 'webhook' };
    const hook = await makeWorkflow(one, { name: 'Hook', prompt: 'Handle', trigger });
    // Routes find their runtime in a global, which one process cannot hold for both at once.
    const send = (id: string, { runtime }: TestApp) => {
      const init = { method: 'POST', body: '{}', headers: signed(hook.secret, id, '{}') };
      return deliver(runtime, hook.id, new Request(origin + hook.webhook_url, init));
    };
    const answers = await Promise.all(
      ['a', 'b', 'c'].flatMap((id) => [one, two, one, two].map((app) => send(id, app))),
    );
    expect(answers.filter(({ status }) => status === 202)).toHaveLength(3);
    await hook.until('completed', 'completed', 'completed');
    expect(timesAsked('Handle')).toBe(3);
  });
});
