import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';
import { serviceCapability } from '../connections/service';
import { changeTools } from './tools/change';
import { channelTools } from './tools/channels';
import { fileTools } from './tools/files';
import { readTools } from './tools/read';
import { sendTools } from './tools/send';

export const slackTools = [
  ...readTools,
  ...channelTools,
  ...sendTools,
  ...changeTools,
  ...fileTools,
];

export function createSlack(platform: Platform): Capability {
  return serviceCapability(platform, 'slack', slackTools);
}
