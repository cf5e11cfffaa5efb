import { Download } from 'lucide-react';
import dynamic from 'next/dynamic';
import { memo, type ReactNode, useState } from 'react';
import { IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { artifactLink } from '@/lib/core/files/artifact-link';
import { formatSize } from '@/lib/core/files/limits';
import { isPicture } from '@/lib/core/files/media-types';
import type { FileRef } from '@/lib/core/journal/events';
import { FileIcon } from './file-icon';
import { StoredImage } from './stored-image';

const TextPreview = dynamic(() => import('./text-preview').then((module) => module.TextPreview), {
  ssr: false,
});

/** On white in both themes, since a chart with no background expects paper. */
function ImagePreview({ name, url }: { name: string; url: string }): ReactNode {
  const [isBroken, setIsBroken] = useState(false);
  if (isBroken) {
    return <p className="px-3.5 py-2.5 text-muted-foreground">This image cannot be shown.</p>;
  }
  return (
    <div className="bg-white p-2">
      <StoredImage
        src={url}
        alt={name}
        onError={() => setIsBroken(true)}
        className="mx-auto max-h-112 max-w-full object-contain"
      />
    </div>
  );
}

function Preview({ file, url }: { file: FileRef; url: string }): ReactNode {
  const { name, media_type: type, size } = file;
  if (size === 0) return null;
  if (isPicture(type) || type === 'image/svg+xml') return <ImagePreview name={name} url={url} />;
  return /^text\/|^application\/(json|xml)$/.test(type) && <TextPreview file={file} url={url} />;
}

/** A file that a tool made: what can be shown of it, and its download. */
export const ArtifactCard = memo(function ArtifactCard({ file }: { file: FileRef }): ReactNode {
  const { name, media_type, url } = artifactLink(file);
  return (
    <Card role="group" aria-label={name} className="divide-y text-sm">
      <div className="flex min-h-11 items-center gap-2.5 py-1.5 pr-2 pl-3.5">
        <FileIcon mediaType={media_type} />
        <span title={name} className="truncate font-medium">
          {name}
        </span>
        <span className="flex-1 text-xs whitespace-nowrap text-muted-foreground">
          {formatSize(file.size)}
        </span>
        <IconButton label={`Download ${name}`} size="icon" asChild>
          <a href={url} download={name}>
            <Download />
          </a>
        </IconButton>
      </div>
      <Preview file={file} url={url} />
    </Card>
  );
});
