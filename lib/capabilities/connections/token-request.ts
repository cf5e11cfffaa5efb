import { z } from 'zod';
import { AppError } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import type { Tokens } from './holdings';
import type { App, Provider } from './providers/provider';
import { ask, splitScopes, unexpected } from './providers/request';

export interface Issued {
  tokens: Tokens;
  expiresAt: Date | null;
  scopes: string[] | undefined;
}

const issuedSchema = z.object({
  access_token: z.string().min(1),
  refresh_token: z.string().optional(),
  expires_in: z.coerce.number().positive().optional(),
  scope: z.string().optional(),
});

const badClient = /^(invalid_client(_id)?|bad_client_secret|incorrect_client_credentials)$/;
const badGrant =
  /^(invalid_grant|invalid_code|bad_verification_code|(invalid|bad)_refresh_token|token_revoked|unauthorized_client)$/;

/** Trades a code or a refresh token for tokens. Null if the provider no longer accepts it. */
export async function requestTokens(
  provider: Provider,
  app: App,
  grant: Record<string, string>,
): Promise<Issued | null> {
  const client = { client_id: app.clientId ?? '', client_secret: app.clientSecret ?? '' };
  const body = new URLSearchParams({ ...grant, ...client });
  const answer = await ask(provider.endpoints(app).token, { method: 'POST', body });
  // Slack and GitHub report a refusal with status 200.
  const { error } = answer.body;
  if (typeof error === 'string') {
    if (badGrant.test(error)) return null;
    const message = badClient.test(error)
      ? `${provider.label} does not accept Docket's client ID or secret. An admin can mend that under Admin, Connections.`
      : `${provider.label} refused to issue a token: ${excerpt(error, 100)}.`;
    throw new AppError('upstream_failed', message);
  }
  const { data } = issuedSchema.safeParse(provider.tokenPart?.(answer.body) ?? answer.body);
  if (!data) throw unexpected(provider.label, answer);
  return {
    tokens: { access: data.access_token, refresh: data.refresh_token },
    expiresAt: data.expires_in ? new Date(Date.now() + data.expires_in * 1000) : null,
    scopes: data.scope ? splitScopes(data.scope) : undefined,
  };
}
