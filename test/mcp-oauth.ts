import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { InvalidGrantError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type { OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import type { OAuthClientInformationFull } from '@modelcontextprotocol/sdk/shared/auth.js';
import { type McpTool, startMcpServer } from './mcp-server.ts';

interface Granted {
  account: string;
  scopes: string[];
}

/**
 * An MCP server that wants OAuth, and its authority on another loopback port. The official SDK
 * serves discovery, registration and tokens, and checks PKCE. Refresh tokens rotate.
 */
export async function startOAuthMcp(tools: McpTool[]) {
  const clients = new Map<string, OAuthClientInformationFull>();
  const codes = new Map<string, Granted & { challenge: string }>();
  const access = new Map<string, Granted>();
  const refresh = new Map<string, Granted>();
  const state = {
    /** Who approves the next sign-in. */
    account: 'ana',
    /** A scope that calls need, beyond the one that discovery names. */
    neededScope: 'read',
    lifeSeconds: 3600,
    refreshes: 0,
    beforeRefresh: async () => {},
    /** How many requests were turned away for their token. */
    refusals: 0,
    /** The account of each call that was let in. */
    callers: [] as string[],
  };

  const app = createMcpExpressApp();
  const listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const issuer = new URL(`http://127.0.0.1:${(listener.address() as AddressInfo).port}`);
  const metadata = `${issuer.origin}/.well-known/oauth-protected-resource/mcp`;

  const server = await startMcpServer({
    tools,
    intercept({ method, incoming }, response) {
      const granted = access.get(incoming.headers.authorization?.replace('Bearer ', '') ?? '');
      const turnAway = (status: number, challenge: string) =>
        Boolean(response.writeHead(status, { 'www-authenticate': `Bearer ${challenge}` }).end());
      if (!granted) {
        state.refusals += 1;
        return turnAway(401, `resource_metadata="${metadata}"`);
      }
      if (method !== 'tools/call') return false;
      if (!granted.scopes.includes(state.neededScope)) {
        return turnAway(403, `error="insufficient_scope", scope="${state.neededScope}"`);
      }
      state.callers.push(granted.account);
      return false;
    },
  });

  function issue(source: Map<string, Granted>, key: string, resource?: URL) {
    const granted = source.get(key);
    if (!granted || resource?.href !== server.url) throw new InvalidGrantError('Not accepted');
    source.delete(key);
    const tokens = { access_token: `at-${randomUUID()}`, refresh_token: `rt-${randomUUID()}` };
    access.set(tokens.access_token, granted);
    refresh.set(tokens.refresh_token, granted);
    return { ...tokens, token_type: 'Bearer', expires_in: state.lifeSeconds };
  }

  const provider: OAuthServerProvider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient(given) {
        const client = given as OAuthClientInformationFull;
        clients.set(client.client_id, client);
        return client;
      },
    },
    async authorize(_client, { codeChallenge, redirectUri, scopes = [], ...asked }, response) {
      const code = randomUUID();
      codes.set(code, { account: state.account, scopes, challenge: codeChallenge });
      const query = new URLSearchParams({ code, state: asked.state ?? '', iss: issuer.href });
      response.redirect(`${redirectUri}?${query}`);
    },
    challengeForAuthorizationCode: async (_client, code) => codes.get(code)?.challenge ?? '',
    exchangeAuthorizationCode: async (_client, code, _verifier, _redirect, resource) =>
      issue(codes, code, resource),
    async exchangeRefreshToken(_client, token, _scopes, resource) {
      state.refreshes += 1;
      await state.beforeRefresh();
      return issue(refresh, token, resource);
    },
    verifyAccessToken: () => Promise.reject(new Error('The MCP server checks tokens itself.')),
    revokeToken: async (_client, { token }) => void refresh.delete(token),
  };
  const resourceServerUrl = new URL(server.url);
  app.use(
    mcpAuthRouter({ provider, issuerUrl: issuer, resourceServerUrl, scopesSupported: ['read'] }),
  );

  return Object.assign(state, {
    server,
    issuer,
    clients,
    access,
    refresh,
    /** For an allow-list. */
    hosts: [resourceServerUrl.host, issuer.host],
    async close() {
      listener.close().closeAllConnections();
      await server.close();
    },
  });
}
