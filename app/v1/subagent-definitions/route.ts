import { createRoute, listRoute } from '@/lib/definition-routes/collection';

export const GET = listRoute('subagent');
export const POST = createRoute('subagent');
