import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';

interface SourceLinkProps {
  title: string;
  url: string;
  /** After the site's name. */
  detail?: string;
  children?: ReactNode;
}

/** A page elsewhere, as a row. It shows no icon of the site's, which would have to be fetched. */
export function SourceLink({ title, url, detail, children }: SourceLinkProps): ReactNode {
  const site = URL.parse(url)?.host.replace(/^www\./, '');
  return (
    <a
      href={url}
      title={url}
      target="_blank"
      rel="noopener noreferrer nofollow"
      className="flex h-full items-start gap-2.5 px-3.5 py-2.5 text-sm -outline-offset-2 hover:bg-muted/60"
    >
      <Globe className="mt-0.5 size-4 shrink-0 text-muted-foreground" />
      <span className="min-w-0 flex-1 wrap-anywhere">
        <bdi className="line-clamp-2 font-medium">{title}</bdi>
        <span className="block text-xs text-muted-foreground">
          {[site, detail].filter(Boolean).join(' · ')}
        </span>
        {children}
      </span>
    </a>
  );
}
