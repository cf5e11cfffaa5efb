import type { Actor } from '@/lib/platform/auth/actor';
import { scrubSecrets } from '@/lib/platform/scrub';
import type { Standing } from './catalog';
import { openCredentials, secretsIn } from './credentials';
import type { Hub } from './hub';
import { type Need, signInNeed } from './needs';
import { redirectUrl } from './oauth/sign-in';
import { type Change, changesOf, listedTools, rulesOf } from './review';
import { type Ruling, rulingOf } from './rules';
import type { Server } from './schema';
import { audienceOf, everyone, getServer, listServers, mayManage } from './servers';
import { hostOf } from './to-tool';

export interface ToolView extends Omit<Ruling, 'approval'> {
  name: string;
  remote_name: string;
  description: string;
  /** Its own rule. Null follows the server's. */
  approval: Server['approval'] | null;
  /** Why it cannot be used. */
  problem: string | null;
}

/** How a server is reached. Empty for someone who only uses it, and never with a key in it. */
interface Particulars extends Pick<Server, 'url' | 'command' | 'cwd'> {
  args: string[];
  header_names: string[];
  env_names: string[];
  oauth: { client_id: string | null; scope: string | null; redirect_url: string } | null;
}

/** An MCP server on the wire, as it stands for the user who asks. */
export interface ServerView
  extends Particulars, Pick<Server, 'id' | 'name' | 'transport' | 'auth' | 'scope' | 'approval'> {
  host: string | null;
  trust_hints: boolean;
  subagents_only: boolean;
  can_manage: boolean;
  /** The user's own secrets that it is sent. */
  secret_names: string[];
  signed_in: boolean;
  status: 'ok' | 'down' | 'unchecked' | Need['status'];
  /** Why it is not `ok`. */
  problem: string | null;
  checked_at: string | null;
  tools: ToolView[];
  changes: Change[];
}

const hidden: Particulars = {
  url: null,
  command: null,
  cwd: null,
  args: [],
  header_names: [],
  env_names: [],
  oauth: null,
};

function particularsOf({ core }: Hub, server: Server): Particulars {
  const { headers, args, env, oauth } = openCredentials(core.vault, server);
  const masked = scrubSecrets(args, secretsIn({ headers, args, env }));
  return {
    url: server.url,
    command: server.command,
    cwd: server.cwd,
    args: Array.isArray(masked) ? masked.filter((one) => typeof one === 'string') : [],
    header_names: Object.keys(headers),
    env_names: Object.keys(env),
    oauth: server.url
      ? {
          client_id: oauth.client_id ?? null,
          scope: oauth.scope ?? null,
          redirect_url: redirectUrl(core.config, server),
        }
      : null,
  };
}

function healthOf(
  { server, listing, grant, need }: Standing,
  canManage: boolean,
): Pick<ServerView, 'status' | 'problem'> {
  const wanted = need ?? (grant?.wantedScope ? signInNeed(server, 'scope') : undefined);
  if (wanted) return { status: wanted.status, problem: wanted.message };
  if (!listing) return { status: 'unchecked', problem: null };
  if (listing.problem === null) return { status: 'ok', problem: null };
  const isTheirs = canManage || listing.userId !== everyone;
  return { status: 'down', problem: isTheirs ? listing.problem : 'An admin can see why.' };
}

export async function presentServer(hub: Hub, actor: Actor, server: Server): Promise<ServerView> {
  const { db } = hub.core;
  const { id, name, transport, auth, scope, approval } = server;
  const canManage = mayManage(server, actor);
  const standing = await hub.catalog.standingOf(actor, server);
  const listed = await listedTools(db, server, audienceOf(server, actor));
  const rules = await rulesOf(db, server);
  return {
    id,
    name,
    transport,
    auth,
    scope,
    approval,
    host: hostOf(server) ?? null,
    ...(canManage ? particularsOf(hub, server) : hidden),
    trust_hints: server.trustHints,
    subagents_only: server.subagentsOnly,
    can_manage: canManage,
    secret_names: server.secretNames,
    signed_in: standing.grant !== undefined,
    ...healthOf(standing, canManage),
    checked_at: standing.listing?.checkedAt.toISOString() ?? null,
    tools: listed.map((tool) => ({
      name: tool.name,
      remote_name: tool.remoteName,
      description: tool.description,
      ...rulingOf(server, actor, tool, rules.get(tool.name)),
      approval: rules.get(tool.name)?.approval ?? null,
      problem: tool.problem,
    })),
    changes: canManage ? await changesOf(db, server) : [],
  };
}

export async function viewServer(hub: Hub, actor: Actor, id: string): Promise<ServerView> {
  return presentServer(hub, actor, await getServer(hub.core.db, actor, id));
}

export async function viewServers(hub: Hub, actor: Actor): Promise<ServerView[]> {
  const servers = await listServers(hub.core.db, actor);
  return Promise.all(servers.map((server) => presentServer(hub, actor, server)));
}
