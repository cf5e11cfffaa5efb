import { validateRoute } from '@/lib/definition-routes/collection';

export const POST = validateRoute('subagent');
