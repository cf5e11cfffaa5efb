import { z } from 'zod';
import { AppError } from '@/lib/platform/errors';
import type { App, Provider } from './provider';
import { ask, bearer, splitScopes, unexpected } from './request';

const userSchema = z.object({ login: z.string(), id: z.number() });

/** Enterprise Server has its API under its own site, and Enterprise Cloud beside it. */
function apiOf({ baseUrl, apiUrl }: App): string | undefined {
  if (apiUrl || !baseUrl) return apiUrl;
  const { hostname } = new URL(baseUrl);
  if (hostname === 'github.com') return undefined;
  return hostname.endsWith('.ghe.com') ? `https://api.${hostname}` : `${baseUrl}/api/v3`;
}

function apiRoot(app: App): string {
  return apiOf(app) ?? 'https://api.github.com';
}

export const github: Provider = {
  id: 'github',
  label: 'GitHub',
  scopes: {
    repo: 'Repositories, issues, pull requests and notifications',
    workflow: 'Change workflow files',
    'read:org': "See your organisations' repositories",
  },
  pkce: true,
  vetToken(token) {
    if (!token.startsWith('ghs_')) return;
    const message = "This is an app's installation token, which lasts an hour. Use a personal one.";
    throw new AppError('unprocessable', message);
  },
  endpoints(app) {
    const site = app.baseUrl ?? 'https://github.com';
    return {
      authorize: `${site}/login/oauth/authorize`,
      token: `${site}/login/oauth/access_token`,
      api: apiOf(app),
    };
  },
  hosts: { github: 'api.github.com' },
  authorizeParameters: (scopes) => ({ scope: scopes.join(' ') }),
  async identify(app, token) {
    const answer = await ask(`${apiRoot(app)}/user`, { headers: bearer(token) });
    if (answer.status === 401) return null;
    const { data: user } = userSchema.safeParse(answer.body);
    if (!user) throw unexpected(`GitHub's API at ${apiRoot(app)}`, answer, 'base URL and API URL');
    const listed = answer.headers.get('x-oauth-scopes');
    const scopes = listed ? splitScopes(listed) : undefined;
    // A wider scope is listed without the ones that it includes.
    if (scopes?.some((one) => /^(admin|write):org$/.test(one))) scopes.push('read:org');
    return { account: user.login, accountId: String(user.id), scopes };
  },
  async revoke(app, { access }, method) {
    const { clientId = '', clientSecret = '' } = app;
    if (method === 'token') return false;
    const basic = Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
    const url = `${apiRoot(app)}/applications/${encodeURIComponent(clientId)}/token`;
    const { status } = await ask(url, {
      method: 'DELETE',
      headers: { Authorization: `Basic ${basic}`, 'Content-Type': 'application/json' },
      body: JSON.stringify({ access_token: access }),
    });
    return status === 204;
  },
};
