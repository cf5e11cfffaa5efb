import type { Cards } from '@/components/chat/result-card';
import { WorkflowCard, WorkflowListCard } from './workflow-card';

export const workflowsCards: Cards = {
  create_workflow: WorkflowCard,
  list_workflows: WorkflowListCard,
  get_workflow: WorkflowCard,
  update_workflow: WorkflowCard,
  pause_workflow: WorkflowCard,
  resume_workflow: WorkflowCard,
  run_workflow: WorkflowCard,
  delete_workflow: WorkflowCard,
};
