import { Bot, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Menu, MenuChoices } from '@/components/ui/menu';
import type { ChatAgent } from './chat-settings';

interface AgentPickerProps {
  agents: ChatAgent[];
  current: ChatAgent;
  /** Undefined once the first message has settled it. */
  onPick: ((id: string) => void) | undefined;
}

export function AgentPicker({ agents, current, onPick }: AgentPickerProps): ReactNode {
  if (current.isDefault && (agents.length === 1 || !onPick)) return null;
  const name = (
    <>
      <Bot className="size-4 shrink-0" />
      <span className="sr-only">Agent: </span>
      <span className="truncate">{current.name}</span>
    </>
  );
  if (!onPick) {
    return (
      <p
        title="A chat keeps its agent. Start a new chat for another."
        className="flex min-w-0 items-center gap-1.5 px-2 text-[13px] text-muted-foreground"
      >
        {name}
      </p>
    );
  }
  const options = agents.map(({ id, name, description }) => ({
    value: id,
    label: (
      <span className="min-w-0">
        <span className="block truncate">{name}</span>
        <span className="line-clamp-2 text-xs wrap-anywhere text-muted-foreground">
          {description}
        </span>
      </span>
    ),
  }));
  return (
    <Menu
      side="top"
      align="start"
      className="w-80 max-w-[calc(100vw-1rem)]"
      trigger={
        <Button variant="ghost" size="sm" className="min-w-0 shrink px-2 font-normal">
          {name}
          <ChevronDown />
        </Button>
      }
    >
      <MenuChoices label="Agent" value={current.id} onChange={onPick} options={options} />
    </Menu>
  );
}
