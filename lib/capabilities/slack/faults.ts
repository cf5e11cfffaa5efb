import { z } from 'zod';
import { messageOf } from '@/lib/platform/errors';
import type { Fault } from '../connections/call';
import { reconnectFix } from '../connections/standing';

const errorSchema = z.object({
  retryAfter: z.number().optional(),
  statusCode: z.number().optional(),
  data: z.object({ error: z.string(), needed: z.string().optional() }).optional(),
});

const lapsed = /^(invalid_auth|not_authed|token_revoked|token_expired|account_inactive)$/;
/** Slack says of these that part of the operation may have succeeded. */
const uncertain = /^(internal_error|fatal_error|service_unavailable|request_timeout)$/;

const explanations = new Map(
  Object.entries({
    channel_not_found: 'There is no such conversation, or the user is not in it',
    not_in_channel: 'The user is not in that channel. slack_join_channel joins a public one',
    is_archived: 'That channel is archived',
    message_not_found: 'There is no message with that ts in that conversation',
    thread_not_found: 'There is no message with that ts in that conversation',
    cant_update_message: 'Only its author can edit a message',
    cant_delete_message: 'The user may not delete that message',
    edit_window_closed: "The workspace's time for editing that message has passed",
    user_not_found: 'There is no such person in the workspace',
    users_not_found: 'Nobody in the workspace has that email address',
    already_reacted: 'The user has already added that reaction',
    no_reaction: 'The user has not added that reaction',
    invalid_name: 'That name is not valid',
    name_taken: 'A channel has that name already, perhaps a private or archived one',
    restricted_action: "The workspace's settings do not let the user do that",
    invalid_cursor: 'That cursor has expired. Start the list again',
    invalid_scheduled_message_id: 'That message has been sent, or is due within a minute',
    time_in_past: 'That time has passed',
    not_allowed_token_type: 'This needs a user token, which starts with xoxp-',
  }),
);

/** Whether a call failed because the user cannot see the conversation. */
export function isUnseen(error: unknown): boolean {
  return messageOf(error).endsWith('(channel_not_found).');
}

function missingScope(scope: string): Fault {
  return {
    kind: 'refused',
    message: `The Slack connection lacks the scope ${scope}. Add it to the app's User Token Scopes, reinstall the app, and reconnect.`,
    fix: reconnectFix('slack'),
  };
}

export function readFault(error: unknown): Fault {
  const { retryAfter, statusCode = 500, data } = errorSchema.safeParse(error).data ?? {};
  const message = messageOf(error);
  if (retryAfter !== undefined) return { kind: 'rate_limited', seconds: retryAfter };
  // The client has no error class for a 429 that names no delay.
  if (message.startsWith('Retry header did not')) return { kind: 'rate_limited' };
  if (!data) {
    return { kind: statusCode < 500 ? 'refused' : 'lost', message: `Slack failed: ${message}` };
  }
  const code = data.error;
  // The client puts an answer that is not JSON, such as a proxy's page, where the code should be.
  if (!/^\w{1,80}$/.test(code)) return { kind: 'lost', message: "Slack's answer was unreadable." };
  if (code === 'ratelimited') return { kind: 'rate_limited' };
  if (lapsed.test(code)) return { kind: 'unauthorized' };
  if (uncertain.test(code)) return { kind: 'lost', message: `Slack failed (${code}).` };
  if (code === 'missing_scope') return missingScope(data.needed ?? 'that this needs');
  return { kind: 'refused', message: `${explanations.get(code) ?? 'Slack refused'} (${code}).` };
}
