import type { Json } from '@/lib/platform/json';
import { scrubSecrets } from '@/lib/platform/scrub';
import type { Endpoint } from './endpoint';

export function scrubJson(value: Json, endpoint: Endpoint | undefined): Json {
  return scrubSecrets(value, endpoint?.secrets() ?? []);
}

export function scrubText(text: string, endpoint: Endpoint | undefined): string {
  const scrubbed = scrubJson(text, endpoint);
  return typeof scrubbed === 'string' ? scrubbed : '';
}
