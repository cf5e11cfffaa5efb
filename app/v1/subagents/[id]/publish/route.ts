import { publishRoute } from '@/lib/definition-routes/editing';

export const POST = publishRoute('subagent');
