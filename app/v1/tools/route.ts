import { toolCatalog } from '@/lib/core/tools/catalog';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List the tools that rules and agents can name',
  role: 'admin',
  query: pageQuerySchema,
  handle: async ({ runtime, actor, query }) => pageOf(await toolCatalog(runtime, actor), query),
});
