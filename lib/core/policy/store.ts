import { z } from 'zod';
import type { Setting } from '@/lib/platform/settings/settings';
import type { Core } from '../core';
import { type Policy, policyDraftSchema } from './rule';

export const policySetting: Setting<Policy> = {
  name: 'policy',
  schema: policyDraftSchema.extend({
    rules: policyDraftSchema.shape.rules.default([]),
    version: z.int().default(0),
  }),
};

/** Cached, and asked for each call, so that a new rule holds for turns that are under way. */
export function readPolicy({ settings }: Core, tenantId: string): Promise<Policy> {
  return settings.read(tenantId, policySetting);
}
