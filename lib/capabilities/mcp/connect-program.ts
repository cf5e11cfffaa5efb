import {
  createMCPClient,
  type JSONRPCMessage,
  MCPClientError,
  type MCPTransport,
  validateJSONRPCMessage,
} from '@ai-sdk/mcp';
import {
  clientSettings,
  type Connection,
  createDeliveries,
  type Opening,
  refuseRepeat,
} from './connection';
import type { Program } from './endpoint';
import { startProgram } from './program';

/** Long enough for a launcher such as npx to download the server. */
export const programMilliseconds = 60_000;

/** The older handshake comes first: some servers exit on a first message that they do not know. */
export async function connectProgram(program: Program, opening: Opening): Promise<Connection> {
  try {
    return await open(program, opening, false);
  } catch (error) {
    if (!MCPClientError.isInstance(error) || error.code === undefined) throw error;
    return open(program, opening, true);
  }
}

async function open(program: Program, opening: Opening, discovers: boolean): Promise<Connection> {
  const deliveries = createDeliveries();
  const running = startProgram(program, (line) => {
    const message = readMessage(line);
    if (message) transport.onmessage?.(message);
  });
  let failure: Error | undefined;
  let isStopping = false;

  // The client's own stdio transport passes on more of the environment, and has no size limit.
  const transport: MCPTransport = {
    supportsProtocolVersionDiscovery: discovers,
    waitsForProtocolVersionDiscovery: true,
    start: async () => undefined,
    close() {
      isStopping = true;
      return running.stop();
    },
    async send(message, options) {
      if (failure) throw failure;
      const isRequest = 'method' in message && 'id' in message;
      const delivery = isRequest ? deliveries.getStore() : undefined;
      if (isRequest && message.method === 'tools/call') refuseRepeat(delivery);
      if (delivery) delivery.connected = true;
      running.write(JSON.stringify(message));
      if (!delivery || !isRequest) return;
      const params = { requestId: message.id };
      const cancel = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params });
      options?.signal?.addEventListener('abort', () => running.write(cancel), { once: true });
    },
  };
  void running.ended.then((reason) => {
    if (!isStopping) failure = reason;
    transport.onclose?.();
  });

  const client = await createMCPClient({
    ...clientSettings,
    initializationOptions: { signal: opening.signal, timeout: programMilliseconds },
    transport,
  }).catch((error: unknown) => {
    throw failure ?? error;
  });
  void running.ended.then(opening.onLost);
  return {
    client,
    deliveries,
    hasSession: () => false,
    failure: () => failure,
    close: () => transport.close(),
  };
}

/** Undefined for the banners and logs that many servers print among their messages. */
function readMessage(line: string): JSONRPCMessage | undefined {
  try {
    return line.trimStart().startsWith('{') ? validateJSONRPCMessage(JSON.parse(line)) : undefined;
  } catch {
    return undefined;
  }
}
