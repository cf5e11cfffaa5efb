import { AppError, isAppError, messageOf } from '@/lib/platform/errors';
import { cleanText, excerpt } from '@/lib/platform/text';

export const zipLimits = { bytes: 8 * 1024 * 1024, unpackedBytes: 16 * 1024 * 1024, files: 1000 };

/** Deflate packs about 1,000 to 1 at best, so this bounds how far one push can overshoot. */
const pushBytes = 4096;

export interface NamedBytes {
  file: string;
  bytes: Uint8Array;
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] === 3 || bytes[2] === 5);
}

/** The files that are wanted. Bytes are counted as they come out, since a header can lie. */
export async function unzip(
  zip: Uint8Array,
  isWanted: (file: string) => boolean,
): Promise<NamedBytes[]> {
  const { Unzip, UnzipInflate } = await import('fflate');
  const found: { file: string; chunks: Uint8Array[] }[] = [];
  let unpacked = 0;
  const reader = new Unzip((entry) => {
    if (!isWanted(entry.name)) return;
    const chunks: Uint8Array[] = [];
    if (found.push({ file: excerpt(cleanText(entry.name), 500), chunks }) > zipLimits.files) {
      throw new AppError('too_large', `The zip has over ${zipLimits.files} definitions.`);
    }
    entry.ondata = (error, chunk) => {
      if (error) throw error;
      unpacked += chunk.length;
      if (unpacked > zipLimits.unpackedBytes) {
        const limit = zipLimits.unpackedBytes / 1024 / 1024;
        throw new AppError('too_large', `The zip unpacks to over ${limit} MB.`);
      }
      chunks.push(chunk);
    };
    entry.start();
  });
  reader.register(UnzipInflate);
  try {
    for (let at = 0; at < zip.length; at += pushBytes) {
      reader.push(zip.subarray(at, at + pushBytes), at + pushBytes >= zip.length);
    }
  } catch (cause) {
    if (isAppError(cause)) throw cause;
    const message = `The zip cannot be read. It may be damaged or encrypted: ${messageOf(cause)}.`;
    throw new AppError('unprocessable', message, { cause });
  }
  return found.map(({ file, chunks }) => ({ file, bytes: Buffer.concat(chunks) }));
}
