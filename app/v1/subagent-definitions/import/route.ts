import { importRoute } from '@/lib/definition-routes/collection';

export const POST = importRoute('subagent');
