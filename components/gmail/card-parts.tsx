import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Fold } from '@/components/chat/fold';

const shownInList = 5;

interface HeadingProps {
  icon: LucideIcon;
  title: string;
  /** Such as a badge. */
  children?: ReactNode;
}

export function CardHeading({ icon: Icon, title, children }: HeadingProps): ReactNode {
  return (
    <div className="flex items-start gap-2.5 px-3.5 py-2.5">
      <Icon className="mt-0.5 size-4 shrink-0 text-muted-foreground" />
      <span dir="auto" className="min-w-0 flex-1 text-left font-medium wrap-anywhere">
        {title}
      </span>
      {children}
    </div>
  );
}

/** The first few list items, and the rest behind a fold. */
export function ShortList({ items }: { items: ReactNode[] }): ReactNode {
  if (items.length === 0) return null;
  const shown = items.length > shownInList + 1 ? shownInList : items.length;
  return (
    <ul className="divide-y border-t">
      {items.slice(0, shown)}
      {items.length > shown && (
        <li>
          <Fold
            summary={`${items.length - shown} more`}
            summaryClassName="px-3.5 py-2 text-[13px] text-muted-foreground -outline-offset-2 hover:bg-muted/50"
          >
            <ul className="divide-y border-t">{items.slice(shown)}</ul>
          </Fold>
        </li>
      )}
    </ul>
  );
}
