import { versionsRoute } from '@/lib/definition-routes/editing';

export const GET = versionsRoute('subagent');
