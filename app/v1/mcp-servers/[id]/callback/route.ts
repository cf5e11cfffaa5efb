import { hubOf } from '@/lib/capabilities/mcp/hub';
import { recheckServer } from '@/lib/capabilities/mcp/manage';
import { callbackSchema, finishSignIn } from '@/lib/capabilities/mcp/oauth/sign-in';
import { viewServer } from '@/lib/capabilities/mcp/present';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Finish a sign-in to an MCP server with what its authority sent back',
  role: 'member',
  body: callbackSchema,
  async handle({ runtime, actor, params, body }) {
    const hub = hubOf(runtime);
    await finishSignIn(hub, actor, params.id, body);
    await recheckServer(hub, actor, params.id);
    return viewServer(hub, actor, params.id);
  },
});
