import { z } from 'zod';
import type { Actor } from '@/lib/platform/auth/actor';
import { AppError, isAppError } from '@/lib/platform/errors';
import { parseInput } from '@/lib/platform/http/input';
import { excerpt } from '@/lib/platform/text';
import type { Hub } from '../hub';
import { recheckServer, saveServer } from '../manage';
import { type ServerView, viewServer } from '../present';
import { setToolRule } from '../review';
import { newServerSchema, serverChangesSchema } from '../settings';
import { readBlock } from './read-block';
import { translate } from './translate';

const maxLength = 100_000;
const maxEntries = 30;

export const importSchema = serverChangesSchema.pick({ scope: true, approval: true }).extend({
  /** The pasted text, or the object that it stands for. */
  config: z.union(
    [z.string(), z.record(z.string(), z.unknown())],
    'Put the block under the key config, as text or as JSON.',
  ),
});

export interface Imported {
  /** As the block has it. */
  name: string;
  /** Null if it was not attached. */
  server: ServerView | null;
  /** Why not. */
  problem: string | null;
  warnings: string[];
}

/** Each entry stands or falls by itself. */
export async function importServers(
  hub: Hub,
  actor: Actor,
  { config, ...settings }: z.infer<typeof importSchema>,
): Promise<Imported[]> {
  const pasted = typeof config === 'string' ? config : JSON.stringify(config);
  if (pasted.length > maxLength) {
    throw new AppError('too_large', `config: Paste at most ${maxLength / 1000},000 characters.`);
  }
  const entries = readBlock(pasted);
  if (entries.length > maxEntries) {
    throw new AppError('too_large', `config: Import at most ${maxEntries} servers at a time.`);
  }

  // They are saved in order, so that names and the limit hold, and contacted all at once.
  const finishers: (() => Promise<Imported>)[] = [];
  for (const [given, entry] of entries) {
    const name = excerpt(given, 100);
    try {
      const { server, isDisabled, disabledTools, warnings } = translate(name, entry);
      if (isDisabled) throw new AppError('unprocessable', 'It is marked as disabled.');
      const wanted = parseInput(newServerSchema, { ...server, ...settings });
      const { id } = await saveServer(hub, actor, wanted);
      finishers.push(async () => {
        await recheckServer(hub, actor, id);
        const left = await switchOff(hub, actor, id, disabledTools);
        const attached = await viewServer(hub, actor, id);
        return { name, server: attached, problem: null, warnings: [...warnings, ...left] };
      });
    } catch (error) {
      if (!isAppError(error)) throw error;
      finishers.push(async () => ({ name, server: null, problem: error.message, warnings: [] }));
    }
  }
  return Promise.all(finishers.map((finish) => finish()));
}

/** Returns a warning for those that the server has not listed. */
async function switchOff(hub: Hub, actor: Actor, id: string, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const { tools } = await viewServer(hub, actor, id);
  const found = tools.filter((tool) => tool.enabled && names.includes(tool.remote_name));
  for (const { name: item } of found)
    await setToolRule(hub, actor, { id, item }, { enabled: false });
  const left = names.filter((name) => !tools.some((tool) => tool.remote_name === name));
  if (left.length === 0) return [];
  return [`Switch these off once it lists them: ${excerpt(left.join(', '), 500)}.`];
}
