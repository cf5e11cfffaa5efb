import { z } from 'zod';
import { replaceSecret } from '@/lib/capabilities/workflows/secret';
import { route } from '@/lib/route';

export const POST = route({
  summary: "Replace a webhook's secret, with the one given or a new one that is shown once",
  role: 'member',
  body: z.object({ secret: z.string().trim().min(16).max(200).optional() }),
  handle: ({ runtime: core, actor, params, body }) =>
    core.db.transaction(async (tx) => ({
      secret: await replaceSecret({ core, tx, actor }, params.id, body.secret),
    })),
});
