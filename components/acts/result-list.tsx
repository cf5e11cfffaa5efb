import type { LucideIcon } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { z } from 'zod';
import { Fold } from '@/components/chat/fold';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { type CallState, summaryOf } from '@/lib/core/journal/state';

export type ResultCard = ComponentType<{ call: CallState }>;

export interface Content {
  /** Beside the title, such as a count. */
  aside?: string;
  href?: string;
  rows: ReactNode[];
  /** Said in place of rows, if there are none. */
  empty?: string;
}

const rowsShown = 5;

/** A link to the provider. Third parties choose some of these addresses, so only the web's are followed. */
export function Outbound(props: {
  href?: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  const { href = '', className, children } = props;
  if (!/^https?:\/\//.test(href)) return <span className={className}>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noreferrer" className={cn('hover:underline', className)}>
      {children}
    </a>
  );
}

/** A quiet line of whichever facts are known. */
export function Facts({ of }: { of: (string | number | false | undefined)[] }): ReactNode {
  const line = of.filter(Boolean).join(' · ');
  return line && <p className="text-xs wrap-anywhere text-muted-foreground">{line}</p>;
}

/** Someone's words, as plain text. */
export function Words({ text }: { text: string | undefined }): ReactNode {
  return text && <p className="mt-0.5 line-clamp-8 wrap-anywhere whitespace-pre-wrap">{text}</p>;
}

function Rows({ rows }: { rows: ReactNode[] }): ReactNode {
  return (
    <ul className="divide-y border-t">
      {rows.map((row, index) => (
        <li key={index} className="px-3.5 py-2.5">
          {row}
        </li>
      ))}
    </ul>
  );
}

/** Makes a tool's card: what the call did, then a row for each thing in its result. */
export function listCard<Result>(
  Icon: LucideIcon,
  schema: z.ZodType<Result>,
  contentOf: (result: Result) => Content,
): ResultCard {
  return function ListCard({ call }) {
    const { data } = schema.safeParse(call.result?.output);
    const { aside, href, rows, empty }: Content = data ? contentOf(data) : { rows: [] };
    const shown = rows.length > rowsShown + 1 ? rowsShown : rows.length;
    return (
      <Card>
        <div className="flex min-h-11 items-center gap-2.5 bg-muted/40 px-3.5 py-2">
          <Icon className="size-3.5 shrink-0 text-muted-foreground" />
          <span className="line-clamp-2 min-w-0 flex-1 wrap-anywhere">
            <Outbound href={href}>{summaryOf(call)}</Outbound>
          </span>
          <span className="max-w-2/5 text-right text-xs text-muted-foreground">
            {rows.length === 0 ? empty : aside}
          </span>
          {call.intent?.effect === 'external' && <Badge tone="success">Done</Badge>}
        </div>
        {shown > 0 && <Rows rows={rows.slice(0, shown)} />}
        {rows.length > shown && (
          <Fold
            summary={`${rows.length - shown} more`}
            summaryClassName="border-t px-3.5 py-2 text-[13px] text-muted-foreground -outline-offset-2 hover:bg-muted/50"
          >
            <Rows rows={rows.slice(shown)} />
          </Fold>
        )}
      </Card>
    );
  };
}

/** From each card and the ends of its tools' names, to the map that the chat reads. */
export function byTool(
  prefix: string,
  table: [ResultCard, string[]][],
): Record<string, ResultCard> {
  return Object.fromEntries(
    table.flatMap(([card, names]) => names.map((name) => [`${prefix}_${name}`, card])),
  );
}
