import { deliver } from '@/lib/capabilities/workflows/deliver';
import { publicRoute } from '@/lib/route';

export const POST = publicRoute({
  summary: "Deliver a signed webhook, which starts a workflow's run",
  status: 202,
  handle: ({ runtime, params, request }) => deliver(runtime, params.id, request),
});
