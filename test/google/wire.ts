import type { Exchange, Forward, Interceptor } from '../connections.ts';

export const account = 'ada@example.com';

export interface Routed {
  request: Exchange;
  forward: Forward;
  /** The pattern's groups, decoded. */
  ids: string[];
  body: ReturnType<typeof bodyOf>;
}

/** By `METHOD path`, where the path is a regular expression. What is not a Response is sent as JSON. */
export function routes(
  base: string,
  table: Record<string, (routed: Routed) => unknown>,
): Interceptor {
  return async (request, forward) => {
    for (const [pattern, handle] of Object.entries(table)) {
      const match = new RegExp(`^${pattern.replace(' ', ` ${base}`)}$`).exec(
        `${request.method} ${request.path}`,
      );
      if (!match) continue;
      const ids = match.slice(1).map(decodeURIComponent);
      const answer = await handle({ request, forward, ids, body: bodyOf(request) });
      return answer instanceof Response ? answer : Response.json(answer);
    }
    return undefined;
  };
}

/** An upload's two parts become the JSON that would have carried the same message. */
export function bodyOf({ body, path }: Exchange) {
  const boundary = /^--(.+)/.exec(body.toString('latin1', 0, 100))?.[1];
  if (!boundary) return body.length > 0 ? JSON.parse(body.toString()) : {};
  const [json, mime] = body
    .toString('latin1')
    .split(`--${boundary}`)
    .slice(1, 3)
    .map((part) => part.slice(part.indexOf('\r\n\r\n') + 4, -2));
  const fields = JSON.parse(json!);
  const message = path.includes('/drafts') ? fields.message : fields;
  message.raw = Buffer.from(mime!, 'latin1').toString('base64url');
  return fields;
}

export function failure(code: number, reason: string, message: string, headers = {}) {
  const error = { code, message, errors: [{ domain: 'global', reason, message }] };
  return Response.json({ error }, { status: code, headers });
}

export const notFound = () => failure(404, 'notFound', 'Not Found');
export const noContent = () => new Response(null, { status: 204 });

export function pageOf<Item>(items: Item[], query: URLSearchParams, sizeName: string) {
  const start = Number(query.get('pageToken'));
  const end = start + Number(query.get(sizeName) ?? 100);
  return {
    items: items.slice(start, end),
    nextPageToken: end < items.length ? `${end}` : undefined,
  };
}

export type Direct = ReturnType<typeof directTo>;

/** `emulate` takes any token as its first user's. */
export function directTo(url: string) {
  return async (method: string, path: string, body?: object) => {
    const headers = { authorization: 'Bearer test', 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  };
}
