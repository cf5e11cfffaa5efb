import { useRouter } from 'next/navigation';
import { useEffect, useRef } from 'react';
import { useShell } from '@/components/shell/shell-context';

/** Renders the page again when the Inbox changes, as a reminder fires or a ticket is answered. */
export function useRefreshOnNews(): void {
  const { version } = useShell().inbox.status;
  const rendered = useRef(version);
  const router = useRouter();
  useEffect(() => {
    if (rendered.current !== version) router.refresh();
    rendered.current = version;
  }, [router, version]);
}
