import { hubOf } from '@/lib/capabilities/mcp/hub';
import { signOut } from '@/lib/capabilities/mcp/oauth/sign-in';
import { route } from '@/lib/route';

export const DELETE = route({
  summary: 'Forget your sign-in to an MCP server, and revoke it there',
  role: 'member',
  handle: ({ runtime, actor, params }) => signOut(hubOf(runtime), actor, params.id),
});
