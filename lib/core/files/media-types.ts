const office = 'application/vnd.openxmlformats-officedocument';
const unknown = 'application/octet-stream';

const extensionsOf: Record<string, string> = {
  'image/png': 'png',
  'image/jpeg': 'jpg jpeg',
  'image/gif': 'gif',
  'image/webp': 'webp',
  'image/svg+xml': 'svg',
  'image/heic': 'heic',
  'image/tiff': 'tif tiff',
  'audio/mpeg': 'mp3',
  'audio/wav': 'wav',
  'video/mp4': 'mp4',
  'text/csv': 'csv',
  'text/tab-separated-values': 'tsv tab',
  'text/markdown': 'md markdown',
  'text/html': 'html htm',
  'text/calendar': 'ics',
  'text/plain':
    'txt text log py js mjs cjs ts tsx jsx css sh sql r rb go rs java c h cpp cs php toml ini yaml yml tex diff patch jsonl',
  'application/json': 'json',
  'application/xml': 'xml',
  'application/pdf': 'pdf',
  'application/zip': 'zip',
  'application/gzip': 'gz tgz',
  'application/vnd.ms-excel': 'xls',
  [`${office}.spreadsheetml.sheet`]: 'xlsx',
  [`${office}.wordprocessingml.document`]: 'docx',
  [`${office}.presentationml.presentation`]: 'pptx',
};

const byExtension = new Map(
  Object.entries(extensionsOf).flatMap(([type, extensions]) =>
    extensions.split(' ').map((extension) => [extension, type]),
  ),
);

/** By the name's extension. */
export function mediaTypeOf(name: string): string {
  return byExtension.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? '') ?? unknown;
}

/** A type that someone else declared, without parameters, or undefined if it says nothing. */
export function declaredMediaType(declared: string | undefined): string | undefined {
  const type = declared?.split(';')[0]?.trim().toLowerCase() ?? '';
  return /^[\w.+-]{1,60}\/[\w.+-]{1,120}$/.test(type) && type !== unknown ? type : undefined;
}

/** The images that both models and browsers take, each with how its bytes begin, in hex. */
const pictureSignatures = new Map([
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
]);

export const signatureBytes = 12;

export function isPicture(mediaType: string): boolean {
  return pictureSignatures.has(mediaType);
}

/** Only its first bytes make an upload a picture. For the rest, its name comes before its sender's word. */
export function mediaTypeOfUpload(name: string, declared: string, startInHex: string): string {
  for (const [type, signature] of pictureSignatures) if (signature.test(startInHex)) return type;
  const named = mediaTypeOf(name);
  const type = named === unknown ? (declaredMediaType(declared) ?? unknown) : named;
  return isPicture(type) ? unknown : type;
}
