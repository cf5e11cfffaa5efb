import pLimit from 'p-limit';
import { api, errorMessage } from '@/components/api';
import { fileLimits, formatSize } from '@/lib/core/files/limits';
import type { UploadView } from '@/lib/core/files/uploads';
import { sendFile } from './upload';

export interface TrayItem {
  key: number;
  file: File;
  cancel: AbortController;
  /** How much has been sent, from 0 to 1. */
  share: number;
  upload: UploadView | null;
  error: string | null;
}

/** A browser opens six connections to a host, and the chat needs most of them. */
const uploadsAtOnce = pLimit(2);

/** The files of a message that has not been sent. Their uploads go on while another page is open. */
export class Tray {
  #items: TrayItem[] = [];
  #added = 0;
  readonly #listeners = new Set<() => void>();

  readonly items = (): TrayItem[] => this.#items;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Returns how many there was no room for. */
  add(files: File[]): number {
    const taken = files.slice(0, fileLimits.filesInMessage - this.#items.length);
    for (const file of taken) {
      this.#added += 1;
      const cancel = new AbortController();
      const item = { key: this.#added, file, cancel, share: 0, upload: null, error: null };
      this.#set([...this.#items, item]);
      void this.upload(item);
    }
    return files.length - taken.length;
  }

  async upload({ key, file, cancel }: TrayItem): Promise<void> {
    const change = (fields: Partial<TrayItem>): void =>
      this.#set(this.#items.map((item) => (item.key === key ? { ...item, ...fields } : item)));
    if (file.size > fileLimits.fileBytes) {
      return change({ error: `A file holds at most ${formatSize(fileLimits.fileBytes)}.` });
    }
    change({ share: 0, error: null });
    try {
      const send = (): Promise<UploadView> =>
        sendFile(file, cancel.signal, (share) => change({ share }));
      change({ upload: await uploadsAtOnce(send) });
    } catch (error) {
      change({ error: errorMessage(error) });
    }
  }

  remove({ key, cancel, upload }: TrayItem): void {
    cancel.abort();
    this.#set(this.#items.filter((item) => item.key !== key));
    // Should this fail, the server sweeps away what was never sent.
    if (upload) void Promise.allSettled([api(`/v1/files/${upload.id}`, { method: 'DELETE' })]);
  }

  /** Empties the tray into a message. */
  take(): UploadView[] {
    const uploads = this.#items.flatMap(({ upload }) => upload ?? []);
    this.#set([]);
    return uploads;
  }

  #set(items: TrayItem[]): void {
    this.#items = items;
    for (const listener of this.#listeners) listener();
  }
}
