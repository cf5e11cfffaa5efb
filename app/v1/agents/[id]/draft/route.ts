import { discardDraftRoute, saveDraftRoute } from '@/lib/definition-routes/editing';

export const PUT = saveDraftRoute('agent');
export const DELETE = discardDraftRoute('agent');
