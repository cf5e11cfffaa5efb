import { listStanding } from '@/lib/core/policy/standing';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List the tools that the user always allows',
  role: 'member',
  query: pageQuerySchema,
  handle: async ({ runtime, actor, query }) => pageOf(await listStanding(runtime, actor), query),
});
