import { expect } from 'vitest';
import { type Case, some } from '../acts';
import { type SlackWorkspace, tokens } from './workspace';

async function share(slack: SlackWorkspace, filename: string, text: string): Promise<string> {
  const slot = await slack.api('files.getUploadURLExternal', { filename, length: text.length });
  const headers = { authorization: `Bearer ${tokens.ada}` };
  await fetch(slot.upload_url.replace('localhost', '127.0.0.1'), {
    method: 'POST',
    headers,
    body: text,
  });
  const files = [{ id: slot.file_id }];
  await slack.api('files.completeUploadExternal', { files, channel_id: slack.incidents });
  return slot.file_id;
}

/** A case for every operation, in steps: those of one step do not depend on each other. */
export async function slackCases(slack: SlackWorkspace) {
  const { api, ada, grace, incidents, report, reply } = slack;
  const channel = '#incidents';
  const typo = await slack.post('ada', 'See <https://example.com/a> for teh plan');
  const stale = await slack.post('ada', 'Never mind');
  const [file, junk] = [
    await share(slack, 'carts.csv', 'id\n1\n'),
    await share(slack, 'x.txt', 'x'),
  ];
  const soon = Math.floor(Date.now() / 1000) + 3600;
  const queued = await api('chat.scheduleMessage', {
    channel: incidents,
    text: 'Old',
    post_at: soon,
  });
  await api('conversations.create', { name: 'design' }, 'grace');
  await api('conversations.create', { name: 'secret', is_private: true });
  await api('conversations.mark', { channel: incidents, ts: report });
  const day = new Date(Date.now() + 7 * 86_400_000).toISOString().slice(0, 10);
  const here = { channel, ts: report };

  const reads: Case[] = [
    {
      call: ['slack_get_history', { channel, after: '2026-01-15', limit: 2 }],
      sends: 'conversations.history',
      with: { channel: incidents, oldest: String(Date.parse('2026-01-14T23:00Z') / 1000) },
      gives: { channel, messages: [{ files: [{ name: 'x.txt' }] }, {}], next_cursor: stale },
    },
    {
      call: [
        'slack_get_thread',
        {
          channel: `https://acme.slack.com/archives/${incidents}/p1`,
          ts: `https://acme.slack.com/archives/${incidents}/p${reply.replace('.', '')}?cid=C`,
        },
      ],
      sends: 'conversations.replies',
      with: { ts: report },
      gives: {
        url: `https://acme.slack.com/archives/${incidents}/p${report.replace('.', '')}`,
        messages: [
          {
            from: 'Grace Hopper',
            text: 'Checkout times out for carts of > 50 items. @Ada Lovelace can you look? [Status](https://status.example.com/42)',
            replies: 1,
          },
          { from: 'Ada Lovelace' },
        ],
      },
    },
    {
      call: ['slack_search_messages', { query: 'checkout', sort: 'timestamp' }],
      sends: 'search.messages',
      gives: { total: 1, messages: [{ channel, from: 'Grace Hopper', ts: report }] },
      ours: true,
    },
    {
      call: ['slack_search_files', { query: 'carts' }],
      sends: 'search.files',
      gives: { files: [{ id: file, from: 'Ada Lovelace' }] },
      ours: true,
    },
    {
      call: ['slack_list_files', { channel, from: 'me' }],
      sends: 'files.list',
      with: { channel: incidents, user: ada },
      gives: { files: some({ name: 'carts.csv', size: 5 }) },
    },
    {
      call: ['slack_download_file', { file }],
      sends: `/files-pri/${file}/carts.csv`,
      gives: { path: 'carts.csv', size: 5 },
    },
    {
      call: ['slack_find_people', { query: 'hopp' }],
      sends: 'users.list',
      gives: { people: [{ id: grace, email: 'grace@example.com' }] },
    },
    {
      call: ['slack_get_person', { person: 'grace@example.com' }],
      sends: 'users.getPresence',
      gives: { name: 'Grace Hopper', presence: 'active' },
    },
    {
      call: ['slack_list_channels', { query: 'fire' }],
      sends: 'conversations.list',
      with: { exclude_archived: 'true' },
      gives: { channels: [{ name: channel, joined: true }] },
    },
    {
      call: ['slack_get_channel', { channel: 'secret' }],
      sends: 'conversations.info',
      gives: { name: '#secret', private: true, members: 1 },
    },
    {
      call: ['slack_list_members', { channel }],
      sends: 'conversations.members',
      gives: { people: some({ name: 'Grace Hopper' }) },
    },
    {
      call: ['slack_list_scheduled', {}],
      sends: 'chat.scheduledMessages.list',
      gives: { scheduled: [{ channel, text: 'Old' }] },
    },
  ];

  const writes: Case[] = [
    {
      call: [
        'slack_post_message',
        {
          channel,
          thread_ts: reply,
          text: '<!channel> @here **Fixed**, @grace: https://example.com/fix.',
          mention: ['@grace'],
        },
      ],
      sends: 'chat.postMessage',
      with: {
        thread_ts: report,
        text: `&lt;!channel&gt; @here *Fixed*, <@${grace}>: <https://example.com/fix>.`,
        blocks: expect.stringContaining('"verbatim":true'),
        parse: 'none',
        link_names: 'false',
        unfurl_links: 'false',
        unfurl_media: 'false',
      },
      gives: { channel, from: 'Ada Lovelace', thread_ts: report },
      shows: [
        'To: #incidents',
        'Notifies: Grace Hopper <grace@example.com>',
        'Audience: Public, 5',
      ],
    },
    {
      call: ['slack_send_direct_message', { to: ['Grace Hopper'], text: 'Lunch?' }],
      sends: 'chat.postMessage',
      with: { channel: expect.stringMatching(/^D/), text: 'Lunch?', unfurl_links: 'false' },
      gives: { channel: '@Grace Hopper' },
      shows: ['To: Grace Hopper <grace@example.com>', 'Lunch?'],
    },
    {
      call: [
        'slack_schedule_message',
        { channel, text: 'Stand-up', mention: ['here'], at: `${day}T09:00+02:00` },
      ],
      sends: 'chat.scheduleMessage',
      with: { post_at: String(Date.parse(`${day}T07:00Z`) / 1000), text: '<!here> Stand-up' },
      gives: { channel, text: '@here Stand-up' },
      shows: ['Europe/Berlin', 'Notifies: Everyone active in the channel'],
    },
    {
      call: ['slack_cancel_scheduled', { scheduled_id: queued.scheduled_message_id }],
      sends: 'chat.deleteScheduledMessage',
      gives: { cancelled: true },
      shows: ['To: #incidents', 'Old'],
    },
    {
      call: [
        'slack_edit_message',
        { channel, ts: typo, text: 'See https://example.com/a or https://example.com/b' },
      ],
      sends: 'chat.update',
      with: { text: 'See <https://example.com/a> or https://example.com/b', parse: 'none' },
      gives: { ts: typo },
      shows: ['-See https://example.com/a for teh plan\n+See'],
    },
    {
      call: ['slack_delete_message', { channel, ts: stale }],
      sends: 'chat.delete',
      with: { ts: stale },
      gives: { deleted: true },
      shows: ['From: Ada Lovelace', 'Never mind'],
    },
    {
      call: ['slack_add_reaction', { ...here, emoji: ':eyes:' }],
      sends: 'reactions.add',
      with: { name: 'eyes', timestamp: report },
      gives: { reaction_added: 'eyes' },
      shows: ['Reaction: :eyes:', 'Checkout times out'],
    },
    {
      call: ['slack_pin_message', here],
      sends: 'pins.add',
      gives: { pinned: true },
      shows: ['Checkout times out'],
    },
    {
      call: [
        'slack_upload_file',
        { path: 'carts.csv', channel, thread_ts: report, text: '@here data' },
      ],
      sends: 'files.completeUploadExternal',
      with: {
        channel_id: incidents,
        thread_ts: report,
        blocks: expect.stringContaining('verbatim'),
      },
      gives: { files: [{ name: 'carts.csv', size: 5 }] },
      shows: ['File: carts.csv (5 B', 'In reply to: Grace Hopper'],
    },
    {
      call: ['slack_delete_file', { file: junk }],
      sends: 'files.delete',
      gives: { deleted: 'x.txt' },
      shows: ['Delete: x.txt'],
    },
    {
      call: ['slack_create_channel', { name: 'launch', private: true }],
      sends: 'conversations.create',
      with: { is_private: 'true' },
      gives: { name: '#launch', private: true },
      shows: ['Seen by: Those invited'],
    },
    {
      call: ['slack_join_channel', { channel: '#design' }],
      sends: 'conversations.join',
      gives: { joined: true },
      shows: ['Join: #design'],
    },
    {
      call: ['slack_archive_channel', { channel: '#old' }],
      sends: 'conversations.archive',
      gives: { archived: true },
      shows: ['Archive: #old'],
    },
    {
      call: ['slack_invite_to_channel', { channel: '#secret', people: ['grace@example.com'] }],
      sends: 'conversations.invite',
      with: { users: grace },
      gives: { people: [{ id: grace }] },
      shows: ['Add: Grace Hopper', 'Audience: Private, 1 member'],
    },
    {
      call: ['slack_set_topic', { channel, topic: '<!here> @channel' }],
      sends: 'conversations.setTopic',
      with: { topic: '&lt;!here&gt; @\u2060channel' },
      gives: { name: channel },
      shows: ['Was: What is on fire'],
    },
    {
      call: ['slack_mark_read', { channel, ts: typo }],
      sends: 'conversations.mark',
      gives: { read_up_to: typo },
    },
  ];

  const afterwards: Case[] = [
    {
      call: ['slack_list_pins', { channel }],
      sends: 'pins.list',
      gives: { messages: [{ ts: report, reactions: [':eyes: 1'] }] },
    },
    {
      call: ['slack_list_direct_messages', {}],
      sends: 'conversations.list',
      with: { types: 'im,mpim' },
      gives: { channels: [{ name: '@Grace Hopper' }] },
    },
    {
      call: ['slack_get_history', { channel: '@grace' }],
      sends: 'conversations.history',
      gives: { channel: '@Grace Hopper', messages: [{ text: 'Lunch?' }] },
    },
  ];

  const reversals: Case[] = [
    {
      call: ['slack_remove_reaction', { ...here, emoji: 'eyes' }],
      sends: 'reactions.remove',
      gives: { reaction_removed: 'eyes' },
      shows: ['Reaction: :eyes:'],
    },
    {
      call: ['slack_unpin_message', here],
      sends: 'pins.remove',
      gives: { pinned: false },
      shows: ['In: #incidents'],
    },
    {
      call: ['slack_leave_channel', { channel: '#design' }],
      sends: 'conversations.leave',
      gives: { joined: false },
      shows: ['Leave: #design'],
    },
  ];

  return { steps: [reads, writes, afterwards, reversals], file, stale, junk, typo };
}
