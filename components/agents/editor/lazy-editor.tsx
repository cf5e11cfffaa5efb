'use client';

import dynamic from 'next/dynamic';
import { PageSkeleton } from '@/components/ui/page-skeleton';

/** CodeMirror and the tab's unsaved text exist only in the browser. */
export const LazyEditor = dynamic(() => import('./editor').then((module) => module.Editor), {
  ssr: false,
  loading: () => <PageSkeleton />,
});
