import { presentConnection } from '@/lib/capabilities/connections/present';
import { providers } from '@/lib/capabilities/connections/providers';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: "List the providers, with the user's connection to each",
  role: 'member',
  query: pageQuerySchema,
  async handle({ runtime, actor, query }) {
    const views = Object.values(providers).map((one) => presentConnection(runtime, actor, one));
    return pageOf(await Promise.all(views), query);
  },
});
