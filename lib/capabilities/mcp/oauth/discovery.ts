import { z } from 'zod';
import type { Actor } from '@/lib/platform/auth/actor';
import { isAppError } from '@/lib/platform/errors';
import { guardedFetch } from '@/lib/platform/net/guarded-fetch';
import type { Reach } from '@/lib/platform/net/host-rules';
import type { Hub } from '../hub';
import type { Server } from '../schema';
import { ask, challengeParameter, failure, oauthReach, requestSeconds } from './ask';

// The MCP client has its own OAuth flow, but it refuses every private address whatever an admin
// lists, and it cannot tell a failed refresh from a revoked grant.

const address = z.url({ protocol: /^https?$/ }).max(2000);
const words = z.array(z.string()).nullish();

/** RFC 9728. */
const resourceSchema = z.object({
  resource: address,
  authorization_servers: z.array(address).min(1),
  scopes_supported: words,
});

/** RFC 8414, and OpenID Connect's discovery. */
const authoritySchema = z.object({
  issuer: address,
  authorization_endpoint: address,
  token_endpoint: address,
  registration_endpoint: address.nullish(),
  revocation_endpoint: address.nullish(),
  scopes_supported: words,
  code_challenge_methods_supported: words,
  token_endpoint_auth_methods_supported: words,
  authorization_response_iss_parameter_supported: z.boolean().nullish(),
});
export type Authority = z.infer<typeof authoritySchema>;

export interface Discovery {
  authority: Authority;
  /** What the tokens are asked to be for (RFC 8707). */
  resource: string;
  scope: string | undefined;
}

const trimmed = (text: string): string => text.replace(/\/$/, '');

async function firstOf<T>(
  reach: Reach,
  urls: string[],
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  for (const url of new Set(urls)) {
    const { status, body } = await ask(reach, url);
    const { data } = schema.safeParse(body);
    if (status === 200 && data) return data;
  }
  return undefined;
}

/** What the server tells a caller who has no token. Discovery can do without it. */
async function challengeOf(reach: Reach, { transport }: Server, url: URL): Promise<string | null> {
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) };
  const response = await guardedFetch(reach, url, {
    ...(transport !== 'sse' && ping),
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    redirect: 'manual',
    signal: AbortSignal.timeout(requestSeconds * 1000),
  }).catch(() => undefined);
  await response?.body?.cancel().catch(() => undefined);
  return response?.headers.get('www-authenticate') ?? null;
}

export async function discover(reach: Reach, server: Server): Promise<Discovery> {
  const url = new URL(server.url ?? '');
  const challenge = await challengeOf(reach, server, url);
  const named = address.safeParse(challengeParameter(challenge, 'resource_metadata')).data;
  const wellKnown = `${url.origin}/.well-known/oauth-protected-resource`;
  const places = [...(named ? [named] : []), wellKnown + trimmed(url.pathname), wellKnown];
  const described = await firstOf(reach, places, resourceSchema);
  // Or a server could have tokens issued for another one, and be handed them.
  if (described && new URL(described.resource).origin !== url.origin) {
    throw failure(`It asks for tokens for ${new URL(described.resource).host}, another server.`);
  }

  // Before June 2025, a server was its own authority.
  const issuer = new URL(described?.authorization_servers[0] ?? url.origin);
  const authority = await firstOf(reach, metadataUrls(issuer), authoritySchema);
  if (!authority) throw failure('It does not say how to sign in to it. Give it a key as a header.');
  if (described && trimmed(new URL(authority.issuer).href) !== trimmed(issuer.href)) {
    throw failure(`Its sign-in server, ${issuer.host}, claims to be another one.`);
  }
  vet(authority, url);
  return {
    authority,
    resource: described?.resource ?? trimmed(url.origin + url.pathname),
    scope: challengeParameter(challenge, 'scope') ?? described?.scopes_supported?.join(' '),
  };
}

function metadataUrls({ origin, pathname }: URL): string[] {
  const path = trimmed(pathname);
  return [
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ];
}

function vet(authority: Authority, server: URL): void {
  const endpoints = [
    authority.authorization_endpoint,
    authority.token_endpoint,
    authority.registration_endpoint,
    authority.revocation_endpoint,
  ];
  const isPlain = endpoints.some((endpoint) => endpoint && new URL(endpoint).protocol !== 'https:');
  if (isPlain && server.protocol === 'https:') throw failure('Its sign-in does not use HTTPS.');
  if (authority.code_challenge_methods_supported?.includes('S256') === false) {
    throw failure('Its sign-in server does not support PKCE with S256.');
  }
}

/** True also where the guard stops discovery: signing in then says what an admin has to allow. */
export async function offersOAuth(hub: Hub, server: Server, actor: Actor): Promise<boolean> {
  return discover(await oauthReach(hub, server, actor), server).then(
    () => true,
    (error: unknown) => isAppError(error) && error.code === 'forbidden',
  );
}
