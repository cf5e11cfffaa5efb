import {
  allowedHostsSchema,
  readAllowedHosts,
  saveAllowedHosts,
} from '@/lib/platform/net/allowed-hosts';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'Read the private hosts that members and models may reach',
  role: 'admin',
  handle: ({ runtime, actor }) => readAllowedHosts(runtime, actor.tenantId),
});

export const PUT = route({
  summary: 'Replace the private hosts that members and models may reach',
  role: 'admin',
  body: allowedHostsSchema,
  handle: ({ runtime, actor, body }) => saveAllowedHosts(runtime, actor.tenantId, body.hosts),
});
