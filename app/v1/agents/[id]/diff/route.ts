import { diffRoute } from '@/lib/definition-routes/editing';

export const GET = diffRoute('agent');
