import { exportAllRoute } from '@/lib/definition-routes/collection';

export const GET = exportAllRoute('subagent');
