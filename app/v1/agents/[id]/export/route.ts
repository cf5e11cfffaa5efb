import { exportRoute } from '@/lib/definition-routes/collection';

export const GET = exportRoute('agent');
