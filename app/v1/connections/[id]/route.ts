import { connectWithToken, disconnect, tokenSchema } from '@/lib/capabilities/connections/manage';
import { presentConnection } from '@/lib/capabilities/connections/present';
import { findProvider } from '@/lib/capabilities/connections/providers';
import { route } from '@/lib/route';

export const GET = route({
  summary: "Read a connection's account, scopes and health",
  role: 'member',
  handle: ({ runtime, actor, params }) =>
    presentConnection(runtime, actor, findProvider(params.id)),
});

export const PUT = route({
  summary: 'Connect with a token',
  role: 'member',
  body: tokenSchema,
  async handle({ runtime, actor, params, body }) {
    const provider = findProvider(params.id);
    await connectWithToken(runtime, actor, provider, body.token);
    return presentConnection(runtime, actor, provider);
  },
});

export const DELETE = route({
  summary: 'Forget a connection, and revoke it at the provider',
  role: 'member',
  handle: ({ runtime, actor, params }) => disconnect(runtime, actor, findProvider(params.id)),
});
