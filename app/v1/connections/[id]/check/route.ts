import { checkConnection } from '@/lib/capabilities/connections/manage';
import { presentConnection } from '@/lib/capabilities/connections/present';
import { findProvider } from '@/lib/capabilities/connections/providers';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Ask the provider whether a connection works',
  role: 'member',
  async handle({ runtime, actor, params }) {
    const provider = findProvider(params.id);
    await checkConnection(runtime, actor, provider);
    return presentConnection(runtime, actor, provider);
  },
});
