import { beginSignIn } from '@/lib/capabilities/connections/manage';
import { findProvider } from '@/lib/capabilities/connections/providers';
import { route } from '@/lib/route';

export const POST = route({
  summary: "Begin an OAuth sign-in, and get the provider's address to open",
  role: 'member',
  handle: async ({ runtime, actor, params }) => ({
    authorization_url: await beginSignIn(runtime, actor, findProvider(params.id)),
  }),
});
