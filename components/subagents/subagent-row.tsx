import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { ColorDot } from '@/components/ui/color-dot';
import type { SubagentReport } from '@/lib/core/subagents/report';
import { DeleteUpload } from './delete-upload';

const sourceLabels = { shipped: 'Shipped', folder: 'From your folder', database: 'Uploaded' };
const shownTools = 12;

export function SubagentRow({ subagent }: { subagent: SubagentReport }): ReactNode {
  const { name, source, file, replaces, warnings } = subagent;
  return (
    <li className="flex items-start gap-2 px-4 py-3.5">
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <ColorDot color={subagent.color} />
          <h3 className="font-semibold">{name}</h3>
          <Badge tone={source === 'database' ? 'info' : 'neutral'}>{sourceLabels[source]}</Badge>
          {!subagent.can_start && <Badge tone="danger">Cannot start</Badge>}
        </div>
        <p className="line-clamp-2">{subagent.description}</p>
        <Tools subagent={subagent} />
        <p className="text-xs text-muted-foreground">
          {file}
          {replaces && `, in place of ${replaces.file}`} ·{' '}
          {subagent.model ?? "The executor's model"}
          {subagent.context && ' · Sees the conversation'}
        </p>
        {warnings.map((warning) => (
          <p key={warning} className="flex gap-1.5 text-xs text-warning">
            <TriangleAlert className="mt-0.5 size-3 shrink-0" />
            {warning}
          </p>
        ))}
      </div>
      {source === 'database' && <DeleteUpload name={name} fallback={replaces?.file} />}
    </li>
  );
}

function Tools({ subagent }: { subagent: SubagentReport }): ReactNode {
  const { tools, available_tools: available, disallowed_tools: disallowed } = subagent;
  const chip = 'rounded-md bg-muted px-1.5 py-0.5 text-xs';
  const inherits = tools === null && disallowed.length === 0;
  const names = inherits ? [] : available.slice(0, shownTools);
  return (
    <div className="flex flex-wrap gap-1">
      {names.map((name) => (
        <code key={name} className={cn(chip, 'font-mono')}>
          {name}
        </code>
      ))}
      {inherits && <span className={chip}>All of the executor's tools</span>}
      {!inherits && available.length === 0 && <span className={chip}>No tools</span>}
      {!inherits && available.length > names.length && (
        <span className={chip}>{available.length - names.length} more</span>
      )}
    </div>
  );
}
