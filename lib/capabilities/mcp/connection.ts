import { AsyncLocalStorage } from 'node:async_hooks';
import type { MCPClient } from '@ai-sdk/mcp';
import type { Delivery } from './send';

/** The delivery of the request being made, for a transport to fill in as it goes. */
export type Deliveries = AsyncLocalStorage<Delivery>;

export interface Connection {
  client: MCPClient;
  deliveries: Deliveries;
  /** Whether the server gave a session, which it will have forgotten after a restart. */
  hasSession(): boolean;
  /** Why the stream or the process has ended, if it has. */
  failure(): unknown;
  close(): Promise<void>;
}

export interface Opening {
  signal: AbortSignal;
  /** The stream or the process has ended, so no further request can be made. */
  onLost: () => void;
}

export const clientSettings = { clientName: 'docket', maxRetries: 0 };

export function createDeliveries(): Deliveries {
  return new AsyncLocalStorage();
}

/** The client sends a call again, by itself, when a server answers `input_required`. */
export function refuseRepeat(delivery: Delivery | undefined): void {
  if (delivery?.connected) throw new Error('The server asked for the call to be sent again');
}
