import Image, { type ImageProps } from 'next/image';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

type StoredImageProps = Pick<ImageProps, 'src' | 'alt' | 'className' | 'onError'>;

/** An upload or an artifact, at its own size. Next's optimiser could not fetch it: it has no cookie. */
export function StoredImage({ alt, className, ...props }: StoredImageProps): ReactNode {
  const classes = cn('h-auto w-auto max-w-full', className);
  return <Image unoptimized width={640} height={400} alt={alt} className={classes} {...props} />;
}
