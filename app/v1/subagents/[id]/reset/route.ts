import { resetRoute } from '@/lib/definition-routes/editing';

export const POST = resetRoute('subagent');
