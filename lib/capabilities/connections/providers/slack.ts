import { z } from 'zod';
import { AppError } from '@/lib/platform/errors';
import { isJsonObject } from '@/lib/platform/json';
import type { App, Provider } from './provider';
import { ask, bearer, splitScopes, unexpected } from './request';

const refusals = /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/;

const identitySchema = z.object({
  user: z.string(),
  user_id: z.string(),
  team: z.string(),
  bot_id: z.string().nullish(),
});

const botProblem =
  'This is a bot token, which cannot search or act as you. Use the User OAuth Token, which starts with xoxp-.';

function siteOf({ baseUrl }: App): string {
  return baseUrl ?? 'https://slack.com';
}

export const slack: Provider = {
  id: 'slack',
  label: 'Slack',
  scopes: {
    'channels:read': 'List public channels',
    'channels:history': 'Read public channels',
    'channels:write': 'Join and create public channels',
    'groups:read': 'List private channels',
    'groups:history': 'Read private channels',
    'groups:write': 'Create private channels',
    'im:read': 'List direct messages',
    'im:history': 'Read direct messages',
    'im:write': 'Start direct messages',
    'mpim:read': 'List group messages',
    'mpim:history': 'Read group messages',
    'mpim:write': 'Start group messages',
    'chat:write': 'Post, edit and delete your messages',
    'search:read': 'Search',
    'users:read': 'Look up people',
    'users:read.email': 'Find people by email address',
    'reactions:read': 'See reactions',
    'reactions:write': 'React',
    'pins:read': 'See pins',
    'pins:write': 'Pin and unpin',
    'files:read': 'Read files',
    'files:write': 'Share files',
  },
  // Slack takes PKCE only from an app that has been made a public client, which cannot be undone.
  pkce: false,
  vetToken(token) {
    if (/^(xoxe\.)?xoxb-/.test(token)) throw new AppError('unprocessable', botProblem);
  },
  endpoints: (app) => ({
    authorize: `${siteOf(app)}/oauth/v2/authorize`,
    token: `${siteOf(app)}/api/oauth.v2.access`,
    api: app.baseUrl && `${app.baseUrl}/api/`,
  }),
  hosts: { slack: 'slack.com' },
  authorizeParameters: (scopes) => ({ user_scope: scopes.join(',') }),
  // A refresh answers with the user's tokens at the top.
  tokenPart: (answer) =>
    isJsonObject(answer.authed_user) && answer.authed_user.access_token
      ? answer.authed_user
      : answer,
  async identify(app, token) {
    const request = { method: 'POST', headers: bearer(token) };
    const answer = await ask(`${siteOf(app)}/api/auth.test`, request);
    if (typeof answer.body.error === 'string' && refusals.test(answer.body.error)) return null;
    const { data: who } = identitySchema.safeParse(answer.body);
    if (!who) throw unexpected('Slack', answer);
    if (who.bot_id && !/^(xoxe\.)?xoxp-/.test(token)) {
      throw new AppError('unprocessable', botProblem);
    }
    const listed = answer.headers.get('x-oauth-scopes');
    return {
      account: `${who.user} in ${who.team}`,
      accountId: who.user_id,
      scopes: listed ? splitScopes(listed) : undefined,
    };
  },
  async revoke(app, { access }, method) {
    // A pasted token may be in use elsewhere.
    if (method === 'token') return false;
    const request = { method: 'POST', headers: bearer(access) };
    return (await ask(`${siteOf(app)}/api/auth.revoke`, request)).body.ok === true;
  },
};

/** For Slack's "Create an app from a manifest". Slack takes only an HTTPS redirect URL. */
export function slackManifest(redirectUrl: string): object {
  return {
    display_information: { name: 'Docket', description: 'Your assistant, acting as you' },
    oauth_config: {
      ...(redirectUrl.startsWith('https:') && { redirect_urls: [redirectUrl] }),
      scopes: { user: Object.keys(slack.scopes) },
    },
    settings: {
      org_deploy_enabled: false,
      socket_mode_enabled: false,
      token_rotation_enabled: false,
    },
  };
}
