import { versionRoute } from '@/lib/definition-routes/editing';

export const GET = versionRoute('subagent');
