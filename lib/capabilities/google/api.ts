import type { calendar_v3 } from '@googleapis/calendar';
import type { gmail_v1, GlobalOptions } from '@googleapis/gmail';
import type { people_v1 } from '@googleapis/people';
import { isToolError } from '@/lib/core/tools/tool';
import { type Caller, callService, type Grant } from '../connections/call';
import type { Service } from '../connections/names';
import { readFault, statusOf } from './faults';

type Request<Client, Data> = (client: Client) => Promise<{ data: Data }>;

/** One request at a time, each resolving to the answer's body. */
export interface Api<Client> {
  read<Data>(caller: Caller, request: Request<Client, Data>): Promise<Data>;
  /** A read that gives undefined for what does not exist. */
  find<Data>(caller: Caller, request: Request<Client, Data>): Promise<Data | undefined>;
  write<Data>(caller: Caller, request: Request<Client, Data>): Promise<Data>;
}

function optionsOf({ token, baseUrl }: Grant, signal: AbortSignal): GlobalOptions {
  return {
    headers: { Authorization: `Bearer ${token}` },
    retry: false,
    responseType: 'json',
    signal,
    // The clients' own `rootUrl` does not apply to uploads, which would still go to Google.
    fetchImplementation(address, init) {
      const url = new URL(address instanceof Request ? address.url : address);
      const target = baseUrl ? new URL(`.${url.pathname}${url.search}`, baseUrl) : url;
      return fetch(target, { ...init, redirect: 'manual' });
    },
  };
}

function defineApi<Client>(
  service: Service,
  name: string,
  open: (options: GlobalOptions) => Promise<Client>,
): Api<Client> {
  function call<Data>(
    caller: Caller,
    writes: boolean,
    request: Request<Client, Data>,
  ): Promise<Data> {
    const how = { service, writes, readFault: (error: unknown) => readFault(error, name) };
    return callService(caller, how, async (grant) => {
      const { data } = await request(await open(optionsOf(grant, caller.signal)));
      if (typeof data === 'string' && data !== '') throw new Error('what came back was not JSON.');
      return data;
    });
  }
  return {
    read: (caller, request) => call(caller, false, request),
    write: (caller, request) => call(caller, true, request),
    find: <Data>(caller: Caller, request: Request<Client, Data>) =>
      call<Data | undefined>(caller, false, (client) =>
        request(client).catch((error: unknown) => {
          if (statusOf(error) === 404 || statusOf(error) === 410) return { data: undefined };
          throw error;
        }),
      ),
  };
}

export const gmail = defineApi<gmail_v1.Resource$Users>('gmail', 'Gmail API', async (options) => {
  const { gmail } = await import('@googleapis/gmail');
  return gmail({ ...options, version: 'v1', params: { userId: 'me' } }).users;
});

export const people = defineApi<people_v1.People>('gmail', 'People API', async (options) => {
  const { people } = await import('@googleapis/people');
  return people({ ...options, version: 'v1' });
});

export const calendar = defineApi<calendar_v3.Calendar>(
  'calendar',
  'Google Calendar API',
  async (options) => {
    const { calendar } = await import('@googleapis/calendar');
    return calendar({ ...options, version: 'v3' });
  },
);

/** Once one write has gone through, a refusal no longer means that the call changed nothing. */
export async function writeEach<Item>(
  items: Item[],
  write: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (const [done, item] of items.entries()) {
    await write(item).catch((cause: unknown) => {
      if (done === 0 || !isToolError(cause)) throw cause;
      throw new Error(`${done} of ${items.length} changes were made. ${cause.message}`, { cause });
    });
  }
}
