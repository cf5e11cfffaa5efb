import { createRoute, listRoute } from '@/lib/definition-routes/collection';

export const GET = listRoute('agent');
export const POST = createRoute('agent');
