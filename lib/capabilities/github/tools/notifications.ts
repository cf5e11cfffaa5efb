import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { act, type Github, read, type Rest } from '../client';
import * as field from '../fields';
import { change } from '../previews';

type Thread = Awaited<ReturnType<Rest['activity']['getThread']>>['data'];

const oneThread = z.object({ thread_id: field.id });

function threadOf({ id, repository, subject, reason, unread, updated_at }: Thread): object {
  const number = /\/(?:issues|pulls)\/(\d+)$/.exec(subject.url ?? '')?.[1];
  return {
    thread_id: Number(id),
    repo: repository.full_name,
    type: subject.type,
    number: number && Number(number),
    title: subject.title,
    reason,
    unread,
    updated: updated_at,
  };
}

async function describeThread(github: Github, thread_id: number): Promise<string> {
  const { repository, subject } = await github.read((rest) =>
    rest.activity.getThread({ thread_id }),
  );
  return `${repository.full_name}: ${subject.title}`;
}

const list = read({
  name: 'github_list_notifications',
  description: "List the user's unread notifications, newest first.",
  input: z.object({
    repo: optional(field.repo),
    all: optional(z.boolean()).describe('Include read ones'),
    participating: optional(z.boolean()).describe('Only where the user is involved'),
    page: field.page,
  }),
  summarize: () => 'List your GitHub notifications',
  async run({ repo, ...filter }, github) {
    const query = { ...filter, per_page: field.perPage };
    const { data, more } = await github.list((rest) =>
      repo
        ? rest.activity.listRepoNotificationsForAuthenticatedUser({ ...repo, ...query })
        : rest.activity.listNotificationsForAuthenticatedUser(query),
    );
    return { notifications: data.map(threadOf), ...more };
  },
});

// Only the user sees this, but GitHub has no way to mark one as unread again, so it asks.
const markRead = act({
  name: 'github_mark_notification_read',
  description: 'Mark a notification as read. It cannot be undone from here.',
  rare: true,
  input: oneThread,
  summarize: () => 'Mark a GitHub notification as read',
  async plan({ thread_id }, github) {
    const title = await describeThread(github, thread_id);
    return {
      preview: change({ 'Mark as read': title }),
      async send() {
        await github.write((rest) => rest.activity.markThreadAsRead({ thread_id }));
        return { read: title };
      },
    };
  },
});

const mute = act({
  name: 'github_mute_notification',
  description: "Mute a notification's thread, or with muted false follow it again.",
  rare: true,
  approval: 'allow',
  input: oneThread.extend({ muted: z.boolean() }),
  summarize: ({ muted }) => `${muted ? 'Mute' : 'Unmute'} a GitHub thread`,
  async plan({ thread_id, muted }, github) {
    const title = await describeThread(github, thread_id);
    return {
      preview: change({ [muted ? 'Mute' : 'Unmute']: title }),
      async send() {
        await github.write((rest) =>
          rest.activity.setThreadSubscription({ thread_id, ignored: muted }),
        );
        github.context.offerUndo('github_mute_notification', { thread_id, muted: !muted });
        return { thread: title, muted };
      },
    };
  },
});

export const notificationTools = [list, markRead, mute];
