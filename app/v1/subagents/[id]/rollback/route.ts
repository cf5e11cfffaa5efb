import { rollbackRoute } from '@/lib/definition-routes/editing';

export const POST = rollbackRoute('subagent');
