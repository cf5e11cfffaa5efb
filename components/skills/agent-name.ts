/** A custom agent goes by its id, and a subagent by its name. */
export function agentName(agent: string): string {
  return agent === 'default' ? 'Assistant' : agent;
}
