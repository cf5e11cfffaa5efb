import { hubOf } from '@/lib/capabilities/mcp/hub';
import { beginSignIn } from '@/lib/capabilities/mcp/oauth/sign-in';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Begin an OAuth sign-in to an MCP server, and get the address to open',
  role: 'member',
  handle: async ({ runtime, actor, params }) => ({
    authorization_url: await beginSignIn(hubOf(runtime), actor, params.id),
  }),
});
