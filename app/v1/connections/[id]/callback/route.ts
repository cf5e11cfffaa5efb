import { callbackSchema, finishSignIn } from '@/lib/capabilities/connections/manage';
import { presentConnection } from '@/lib/capabilities/connections/present';
import { findProvider } from '@/lib/capabilities/connections/providers';
import { route } from '@/lib/route';

export const POST = route({
  summary: 'Finish an OAuth sign-in with what the provider sent back',
  role: 'member',
  body: callbackSchema,
  async handle({ runtime, actor, params, body }) {
    const provider = findProvider(params.id);
    await finishSignIn(runtime, actor, provider, body);
    return presentConnection(runtime, actor, provider);
  },
});
