import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createEmulator, type SeedConfig } from 'emulate';

type ProviderId = 'google' | 'slack' | 'github';

export interface Exchange {
  method: string;
  /** With no query. */
  path: string;
  query: URLSearchParams;
  headers: Headers;
  body: Buffer;
  /** Whether `emulate` was asked for the answer. */
  emulated: boolean;
}

/** Sends the request on to `emulate`, with any changes. */
export type Forward = (
  changes?: Partial<Pick<Exchange, 'method' | 'path' | 'query' | 'body'>>,
) => Promise<Response>;

/** Answers a request, or returns nothing to leave it to the next one. A throw cuts the connection. */
export type Interceptor = (
  request: Exchange,
  forward: Forward,
) => Response | undefined | Promise<Response | undefined>;

export type Provider = Awaited<ReturnType<typeof startProvider>>;

/** `emulate` on loopback, behind a proxy that keeps each request and can answer in its place. */
export async function startProvider(id: ProviderId, seed: SeedConfig = {}) {
  const emulator = await createEmulator({ service: id, port: 0, hostname: '127.0.0.1', seed });
  const emulatorUrl = emulator.url.replace('localhost', '127.0.0.1');
  const requests: Exchange[] = [];
  const interceptors: Interceptor[] = [];

  async function answer(request: Exchange): Promise<Response> {
    const forward: Forward = (changes) => {
      request.emulated = true;
      const { method, path, query, body } = { ...request, ...changes };
      const headers = new Headers(request.headers);
      for (const name of ['host', 'connection', 'content-length', 'transfer-encoding']) {
        headers.delete(name);
      }
      const payload = body.length > 0 && method !== 'GET' ? new Uint8Array(body) : undefined;
      const url = `${emulatorUrl}${path}?${query}`;
      return fetch(url, { method, headers, body: payload, redirect: 'manual' });
    };
    for (const intercept of interceptors) {
      const response = await intercept(request, forward);
      if (response) return response;
    }
    return forward();
  }

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse) {
    try {
      const { pathname: path, searchParams: query } = new URL(incoming.url!, emulatorUrl);
      const headers = new Headers(incoming.headers as Record<string, string>);
      const body = await buffer(incoming);
      const request = { method: incoming.method!, path, query, headers, body, emulated: false };
      requests.push(request);
      const response = await answer(request);
      const bytes = Buffer.from(await response.arrayBuffer());
      const kept = [...response.headers].filter(
        ([name]) => !/^(content-(length|encoding)|transfer-encoding)$/.test(name),
      );
      outgoing.writeHead(response.status, kept.flat()).end(bytes);
    } catch {
      outgoing.destroy();
    }
  }

  const server = createServer((incoming, outgoing) => void serve(incoming, outgoing));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const prefix = `DOCKET_${id.toUpperCase()}`;

  return {
    id,
    url,
    /** Past the proxy, to seed it or to look at what it holds. */
    emulatorUrl,
    requests,
    /** Asked in order. */
    interceptors,
    /** The settings that point Docket at it. */
    env: {
      [`${prefix}_BASE_URL`]: url,
      [`${prefix}_CLIENT_ID`]: 'docket-client',
      [`${prefix}_CLIENT_SECRET`]: 'docket-client-secret',
      ...(id === 'github' && { DOCKET_GITHUB_API_URL: url }),
    } as Record<string, string>,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.all([closed, emulator.close()]);
    },
  };
}

/** Picks an account on the emulator's consent page, and returns what it sends back to Docket. */
export async function consent(authorizationUrl: string, account: string) {
  const page = await (await fetch(authorizationUrl)).text();
  const form = page.split('<form').find((one) => one.includes(`"user-login">${account}<`));
  if (!form) throw new Error(`The consent page does not offer ${account}.`);
  const fields = [...form.matchAll(/name="(\w+)" value="([^"]*)"/g)];
  const body = new URLSearchParams(
    fields.map(([, name, value]) => [name!, value!.replaceAll('&amp;', '&')]),
  );
  const action = new URL(/action="([^"]+)"/.exec(form)![1]!, authorizationUrl);
  const answer = await fetch(action, { method: 'POST', body, redirect: 'manual' });
  return Object.fromEntries(new URL(answer.headers.get('location')!).searchParams);
}

type Post = (method: string, path: string, options: { body?: object; user?: string }) => unknown;

/** The whole OAuth flow, with no browser. `account` is a seeded email, Slack name or GitHub login. */
export async function connectAccount(
  app: { ok: Post },
  id: ProviderId,
  account: string,
  user?: string,
) {
  const route = `/v1/connections/${id}`;
  const begun = (await app.ok('POST', `${route}/authorize`, { user })) as Record<string, string>;
  const body = await consent(begun.authorization_url!, account);
  return app.ok('POST', `${route}/callback`, { body, user });
}
