import { discardDraftRoute, saveDraftRoute } from '@/lib/definition-routes/editing';

export const PUT = saveDraftRoute('subagent');
export const DELETE = discardDraftRoute('subagent');
