import { listMailFailures } from '@/lib/capabilities/inbox/mail/admin';
import { pageOf, pageQuerySchema } from '@/lib/platform/http/pagination';
import { route } from '@/lib/route';

export const GET = route({
  summary: 'List the latest 1,000 mails of the last 30 days that did not go out',
  role: 'admin',
  query: pageQuerySchema,
  handle: async ({ runtime, actor, query }) =>
    pageOf(await listMailFailures(runtime.db, actor.tenantId, 1000), query),
});
