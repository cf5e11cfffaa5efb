import type { UploadView } from '@/lib/core/files/uploads';

type Answer = (UploadView & { error?: { message?: string } }) | null;

/** By XMLHttpRequest, since `fetch` does not say how much it has sent. `share` is from 0 to 1. */
export function sendFile(
  file: File,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<UploadView> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open('POST', '/v1/files');
    request.responseType = 'json';
    request.upload.addEventListener('progress', ({ loaded, total }) => onProgress(loaded / total));
    request.addEventListener('load', () => {
      const answer: Answer = request.response;
      if (request.status === 201 && answer) return resolve(answer);
      // A proxy in front of the server answers with its own page, which is not our JSON.
      const why = request.status === 413 ? 'It is too large for the server' : 'The upload failed';
      reject(new Error(answer?.error?.message ?? `${why} (status ${request.status}).`));
    });
    request.addEventListener('error', () =>
      reject(new Error('It could not be sent. Check your connection, and that it is no folder.')),
    );
    request.addEventListener('abort', () => reject(signal.reason));
    signal.addEventListener('abort', () => request.abort());
    const form = new FormData();
    form.set('file', file);
    request.send(form);
  });
}
