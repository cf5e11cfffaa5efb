import { definitionRoute } from '@/lib/definition-routes/editing';

export const GET = definitionRoute('agent');
