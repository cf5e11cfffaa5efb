import { afterAll, expect, vi } from 'vitest';
import type { Caller } from '@/lib/capabilities/connections/call';
import type { Tool } from '@/lib/core/tools/tool';
import type { ApprovalView, CallView, TurnView } from '@/lib/core/turns/present';
import { startApp } from './app';
import { calls, handoff } from './assistant';
import type { Exchange, Interceptor, Provider } from './connections';
import { startScriptedModel } from './scripted-model';

export type Call = [name: string, input: object];
export type Outcome = CallView & { approval: ApprovalView | undefined };

/** One call of an operation, and what must come of it. */
export interface Case {
  call: Call;
  /** The request that does its work, as the provider's `nameOf` gives it. */
  sends: string;
  /** Some of that request's arguments. */
  with?: object;
  /** Some of the result. */
  gives: object;
  /** Text on the approval card. Without it, the call must run unasked. */
  shows?: string[];
  /** Our own proxy answers it, because `emulate` cannot. */
  ours?: true;
}

export interface Wire {
  nameOf(request: Exchange): string;
  argumentsOf(request: Exchange): Record<string, unknown>;
}

export const some = (item: object) => expect.arrayContaining([expect.objectContaining(item)]);

/** Each request that `matches` is carried out, and its answer is cut off. */
export function losing(matches: (request: Exchange) => boolean, rest: Interceptor): Interceptor {
  return async (request, forward) => {
    if (!matches(request)) return undefined;
    await ((await rest(request, forward)) ?? (await forward())).arrayBuffer();
    throw new Error('The answer is lost.');
  };
}

/** An app whose user is connected to the provider, and a model that hands calls to its subagent. */
export async function startSubagent(provider: Provider, wire: Wire, token: string) {
  const model = await startScriptedModel();
  const env = { OPENAI_BASE_URL: model.url, DOCKET_MODEL: 'openai/scripted', ...provider.env };
  const app = await startApp(env);
  await app.ok('PUT', `/v1/connections/${provider.id}`, { body: { token } });
  afterAll(async () => {
    await app.stop();
    await Promise.all([model.close(), provider.close()]);
  });
  const me = await app.ok('GET', '/v1/me');
  const actor = { tenantId: me.tenant_id, userId: me.id, role: me.role };
  const caller: Caller = { core: app.runtime, actor, signal: new AbortController().signal };

  /** Makes each step's calls in one handoff. `decide` sees each approval, and may edit it. */
  async function run(steps: Call[][], decide?: (approval: ApprovalView) => Promise<object | void>) {
    model.script(({ lastUserText, step }) => {
      const planned = lastUserText === 'Work' ? steps : [[handoff(provider.id, 'Work')]];
      return planned[step] ? calls(...planned[step]) : { text: 'Done.' };
    });
    const { turn_id } = await app.chat('Go', { timezone: 'Europe/Berlin' });
    const approvals = new Map<string, ApprovalView>();
    const finish = async (): Promise<TurnView> => {
      const turn: TurnView = await app.ok('GET', `/v1/turns/${turn_id}`);
      const waiting = turn.tool_calls.filter(
        ({ status, name }) => status === 'waiting' && name !== 'Delegate',
      );
      for (const [index, approval] of turn.status === 'waiting' ? turn.approvals.entries() : []) {
        approvals.set(waiting[index]!.id, approval);
        const body = { decision: 'approve', ...(await decide?.(approval)) };
        await app.ok('POST', `/v1/approvals/${approval.id}`, { body });
      }
      if (turn.status !== 'completed') throw new Error(JSON.stringify([turn.status, turn.error]));
      return turn;
    };
    let pending: Promise<TurnView> | undefined;
    const poll = () => (pending ??= finish().finally(() => (pending = undefined)));
    const turn = await vi.waitFor(poll, { timeout: 170_000, interval: 100 });
    expect(model.refusals).toEqual([]);
    const outcomes: Outcome[] = turn.tool_calls
      .filter(({ agent }) => agent === provider.id)
      .map((call) => ({ ...call, approval: approvals.get(call.id) }));
    expect(outcomes.map(({ name }) => name)).toEqual(steps.flat().map(([name]) => name));
    return Object.assign(outcomes, { turn });
  }

  function check(
    one: Case,
    { status, output, approval }: Outcome,
    requests: Map<string, Exchange[]>,
  ) {
    const [name] = one.call;
    expect.soft({ status, output }, name).toMatchObject({ status: 'ok', output: one.gives });
    const sent = requests.get(one.sends)?.map((request) => ({
      ...wire.argumentsOf(request),
      ours: !request.emulated,
    }));
    const wanted = expect.objectContaining({ ...one.with, ours: one.ours ?? false });
    expect.soft(sent ?? [], `${name} sends ${one.sends}`).toContainEqual(wanted);
    expect.soft(approval !== undefined, `${name} asks`).toBe(one.shows !== undefined);
    const { rows = [], body, diff } = approval?.preview ?? {};
    const card = [...rows.map(({ label, values }) => `${label}: ${values.join(', ')}`), body, diff];
    for (const text of one.shows ?? []) expect.soft(card.join('\n'), name).toContain(text);
  }

  return {
    app,
    model,
    caller,
    run,
    /** Runs the cases, a step at a time, and checks each. */
    async checkCases(steps: Case[][]) {
      const start = provider.requests.length;
      const outcomes = await run(steps.map((step) => step.map(({ call }) => call)));
      const requests = Map.groupBy(provider.requests.slice(start), (one) => wire.nameOf(one));
      for (const [index, one] of steps.flat().entries()) check(one, outcomes[index]!, requests);
      return outcomes;
    },
    /** Puts an interceptor just before the one that fills the gaps, while `work` runs. */
    async intercepting<Result>(interceptor: Interceptor, work: () => Promise<Result>) {
      provider.interceptors.splice(-1, 0, interceptor);
      try {
        return await work();
      } finally {
        provider.interceptors.splice(provider.interceptors.indexOf(interceptor), 1);
      }
    },
  };
}

export function untested(tools: readonly Tool[], steps: Case[][]): string[] {
  const tested = new Set(steps.flat().map(({ call: [name] }) => name));
  return tools.map(({ name }) => name).filter((name) => !tested.has(name));
}
