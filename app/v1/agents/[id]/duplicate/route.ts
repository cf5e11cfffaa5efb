import { duplicateRoute } from '@/lib/definition-routes/editing';

export const POST = duplicateRoute('agent');
