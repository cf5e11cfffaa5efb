import { notFound } from '@/lib/platform/errors';
import { type ProviderId, providerIds } from '../names';
import { github } from './github';
import { google } from './google';
import type { Provider } from './provider';
import { slack } from './slack';

export const providers: Record<ProviderId, Provider> = { google, slack, github };

export function findProvider(id: string): Provider {
  const known = providerIds.find((one) => one === id);
  if (!known) throw notFound('That provider');
  return providers[known];
}
