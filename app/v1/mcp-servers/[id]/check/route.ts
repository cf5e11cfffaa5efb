import { hubOf } from '@/lib/capabilities/mcp/hub';
import { recheckServer } from '@/lib/capabilities/mcp/manage';
import { viewServer } from '@/lib/capabilities/mcp/present';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Ask an MCP server for its tools now',
  role: 'member',
  async handle({ runtime, actor, params }) {
    const hub = hubOf(runtime);
    await recheckServer(hub, actor, params.id);
    return viewServer(hub, actor, params.id);
  },
});
