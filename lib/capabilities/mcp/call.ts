import { type MCPClient, MCPClientError } from '@ai-sdk/mcp';
import { type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { abortable } from '@/lib/platform/async';
import { throughOutage } from '@/lib/platform/db/faults';
import { messageOf } from '@/lib/platform/errors';
import type { JsonObject } from '@/lib/platform/json';
import { inBackground } from '@/lib/platform/log';
import { recordProblem } from './check';
import { type Endpoint, endpointOf } from './endpoint';
import { explain, needIn } from './explain';
import type { Hub } from './hub';
import { listResources, readResource } from './resources';
import { outputOf, type RawResult } from './results';
import type { ListedTool, Server } from './schema';
import type { Delivery } from './send';
import type { Lease } from './sessions';

/** Statuses that turn a request away unread. 302 and 303 may follow a POST that did its work. */
const refusalStatuses = new Set([301, 307, 308, 400, 401, 403, 404, 405, 406, 413, 415, 429]);

/** JSON-RPC's parse error, invalid request, unknown method and invalid parameters. */
const refusalCodes = new Set([-32_700, -32_600, -32_601, -32_602]);
const internalErrorCode = -32_603;

export interface Call {
  server: Server;
  tool: ListedTool;
  input: JsonObject;
  context: ToolContext;
}

type Failure = 'unreachable' | 'expired' | 'refused' | 'uncertain';

type Outcome = { endpoint?: Endpoint } & (
  | { kind: 'answered'; result: RawResult }
  | { kind: Failure; error: unknown }
);

/** Throws `ToolError` only if the call certainly did not run, or the server says that it failed. */
export async function callTool(hub: Hub, call: Call): Promise<unknown> {
  const { server, context } = call;
  const first = await attempt(hub, call);
  // A server that does not know the session has turned the call away, so this repeats nothing.
  const outcome = first.kind === 'expired' ? await attempt(hub, call) : first;
  if (outcome.kind === 'answered') return outputOf(outcome.result, outcome.endpoint, call);

  const subject = `The MCP server ${server.name}`;
  const cause = explain(outcome.error, outcome.endpoint);
  if (outcome.kind === 'uncertain') throw new Error(`${subject} gave no result. ${cause}`);
  const need = needIn(outcome.error);
  if (need) throw need;
  if (outcome.kind !== 'unreachable') throw new ToolError(`${subject} refused the call. ${cause}`);
  if (!context.signal.aborted) {
    const marked = recordProblem(hub, server, context.actor, cause);
    inBackground('Could not mark an MCP server down', marked);
  }
  throw new ToolError(`${subject} could not be reached, so nothing was sent. ${cause}`);
}

async function leaseFor(hub: Hub, { server, context }: Call): Promise<Lease> {
  const { actor, signal } = context;
  const endpoint = await throughOutage(signal, async () => {
    const standing = (await hub.catalog.inForce(actor)).find((one) => one.server.id === server.id);
    if (standing?.server.epoch === server.epoch) return endpointOf(hub, standing, actor);
    throw new ToolError(`The MCP server ${server.name} has just been changed or removed.`);
  });
  return hub.sessions.lease(endpoint, actor.userId);
}

async function attempt(hub: Hub, call: Call): Promise<Outcome> {
  const { signal } = call.context;
  const [leased] = await Promise.allSettled([leaseFor(hub, call)]);
  if (leased.status === 'rejected') return { kind: 'unreachable', error: leased.reason };
  const { endpoint, ...lease } = leased.value;
  const delivery: Delivery = { connected: false };
  const [opened] = await Promise.allSettled([abortable(lease.connection, signal)]);
  const connection = opened.status === 'fulfilled' ? opened.value : undefined;
  try {
    if (opened.status === 'rejected') throw opened.reason;
    const { client, deliveries } = opened.value;
    const result = await deliveries.run(delivery, () => request(client, call));
    return { kind: 'answered', result, endpoint };
  } catch (error) {
    const kind = classify(error, delivery, connection?.hasSession() ?? false);
    const wasHeard = delivery.connected && (delivery.status ?? 200) < 300;
    // What answers next may be another version of the server, speaking another protocol.
    if (kind !== 'uncertain' && !wasHeard && !signal.aborted) lease.retire();
    return { kind, error: delivery.failure ?? connection?.failure() ?? error, endpoint };
  } finally {
    lease.release();
  }
}

function request(client: MCPClient, { tool, input, context }: Call): Promise<RawResult> {
  const { signal } = context;
  if (tool.method === 'resources/list') return listResources(client, input, signal);
  if (tool.method === 'resources/read') return readResource(client, input, signal);
  const name = tool.remoteName;
  // This is how the client learns which arguments the server wants repeated as headers.
  client.toolsFromDefinitions({ tools: [{ name, inputSchema: tool.schema }] });
  return client.callTool({ name, arguments: input, options: { signal } });
}

function classify(
  error: unknown,
  { connected, status = 0 }: Delivery,
  hasSession: boolean,
): Failure {
  if (!connected) return 'unreachable';
  const code = (MCPClientError.isInstance(error) ? error.code : undefined) ?? 0;
  if (code === internalErrorCode) return 'uncertain';
  // The protocol says 404, but servers that follow the official examples answer 400.
  const namesSession = /session|not initialized/i.test(messageOf(error));
  if (hasSession && (status === 404 || (status === 400 && namesSession))) return 'expired';
  return refusalStatuses.has(status) || refusalCodes.has(code) ? 'refused' : 'uncertain';
}
