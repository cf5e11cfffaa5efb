import { presentApp } from '@/lib/capabilities/connections/present';
import { providers } from '@/lib/capabilities/connections/providers';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: "List each provider's OAuth app, redirect URL and addresses",
  role: 'admin',
  query: pageQuerySchema,
  async handle({ runtime, actor, query }) {
    const views = Object.values(providers).map((one) => presentApp(runtime, actor.tenantId, one));
    return pageOf(await Promise.all(views), query);
  },
});
