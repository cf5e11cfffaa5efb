import type { Actor } from '@/lib/platform/auth/actor';
import { cutText } from '@/lib/platform/text';
import type { Hub } from '../hub';
import { refusalFor, signInNeed } from '../needs';
import type { GrantRow, Server } from '../schema';
import { challengeParameter } from './ask';
import { findGrant, openGrant, renewGrant, updateGrant } from './grants';

const keptTokens = 4;

/** Puts one user's access token on a session's requests. */
export interface Bearer {
  /**
   * A 401 turns a request away unread, so it is sent once more, with a renewed token. Throws a
   * `ToolError` that offers to reconnect if only the user can help.
   */
  send(
    sendWith: (token: string) => Promise<Response>,
    onRefused: () => void,
    signal: AbortSignal | undefined,
  ): Promise<Response>;
  recentTokens(): string[];
}

export function createBearer(hub: Hub, server: Server, actor: Actor, grantId: string): Bearer {
  let recent: string[] = [];

  function usable(row: GrantRow | undefined): GrantRow {
    // A newer sign-in may be another account, which must not take over this session.
    if (row?.id === grantId && !row.lapsed) return row;
    throw refusalFor(signInNeed(server, row ? 'lapsed' : 'never'));
  }

  function tokenOf(row: GrantRow): string {
    const { access } = openGrant(hub.core.vault, row);
    recent = [...new Set([access, ...recent])].slice(0, keptTokens);
    return access;
  }

  return {
    async send(sendWith, onRefused, signal) {
      const renew = async (stale: GrantRow): Promise<GrantRow> =>
        usable(await renewGrant(hub, { server, actor, signal }, stale));
      let row = usable(await findGrant(hub, server.id, actor));
      if (row.renewAt && row.renewAt <= new Date()) row = await renew(row);
      let response = await sendWith(tokenOf(row));
      if (response.status === 401) {
        await response.body?.cancel();
        onRefused();
        row = await renew(row);
        response = await sendWith(tokenOf(row));
      }

      const challenge = response.headers.get('www-authenticate');
      const isNarrow = challengeParameter(challenge, 'error') === 'insufficient_scope';
      const scope = response.status === 403 && isNarrow && challengeParameter(challenge, 'scope');
      if (!scope && response.status !== 401) return response;
      await response.body?.cancel();
      await updateGrant(hub, row, scope ? { wantedScope: cutText(scope, 2000) } : { lapsed: true });
      throw refusalFor(signInNeed(server, scope ? 'scope' : 'lapsed'));
    },
    recentTokens: () => recent,
  };
}
