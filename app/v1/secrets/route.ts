import { listSecrets } from '@/lib/capabilities/connections/secrets';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: "List the names of the user's secrets",
  role: 'member',
  query: pageQuerySchema,
  handle: async ({ runtime, actor, query }) => pageOf(await listSecrets(runtime, actor), query),
});
