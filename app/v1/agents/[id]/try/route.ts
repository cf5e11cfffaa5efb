import { tryRoute } from '@/lib/definition-routes/editing';

export const POST = tryRoute('agent');
