import { eq } from 'drizzle-orm';
import type { Capability } from '@/lib/core/capability';
import type { Platform } from '@/lib/platform/platform';
import { announceChange } from './live';
import { inboxQueue } from './notification';
import { notifications } from './schema';

export function createInbox(_platform: Platform): Capability {
  return {
    name: 'inbox',
    async erase(_core, tx, conversation) {
      await tx.delete(notifications).where(eq(notifications.conversationId, conversation.id));
    },
    start: (core) =>
      core.jobs.work(inboxQueue, async (id) => {
        const [row] = await core.db.select().from(notifications).where(eq(notifications.id, id));
        if (row) announceChange(core.bus, row);
      }),
  };
}
