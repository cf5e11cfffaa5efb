import { useEffect, useState } from 'react';
import { errorMessage, request } from '@/components/api';

interface FileStart {
  text?: string;
  error?: string;
}

async function readStart(url: string, maxBytes: number, signal: AbortSignal): Promise<string> {
  const reader = (await request(url, { signal })).body?.getReader();
  const decoder = new TextDecoder();
  let text = '';
  for (let left = maxBytes; left > 0;) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) break;
    text += decoder.decode(chunk.subarray(0, left), { stream: true });
    left -= chunk.length;
  }
  await reader?.cancel();
  return text;
}

/** The first `maxBytes` of a file, as text. The rest is not downloaded. */
export function useFileStart(url: string, maxBytes: number): FileStart {
  const [start, setStart] = useState<FileStart>({});
  useEffect(() => {
    const gone = new AbortController();
    readStart(url, maxBytes, gone.signal).then(
      (text) => setStart({ text }),
      (error: unknown) => gone.signal.aborted || setStart({ error: errorMessage(error) }),
    );
    return () => gone.abort();
  }, [url, maxBytes]);
  return start;
}
