import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { channelOf, findChannel, permalink, siteOf } from '../channels';
import { cursorOf, read } from '../client';
import * as field from '../fields';
import { messageIn, presentMessages } from '../messages';
import { everyone, findPerson, matching } from '../people';

export const searchInput = z.object({
  query: z.string().trim().min(1).max(500),
  sort: optional(z.enum(['score', 'timestamp'])),
  page: field.page,
});

export function nextPage({ page = 1, pages = 1 } = {}): number | undefined {
  return page < pages ? page + 1 : undefined;
}

const history = read({
  name: 'slack_get_history',
  description: "Read a channel's or direct conversation's messages, newest first, without replies.",
  input: z.object({
    channel: field.channel,
    after: optional(field.moment),
    before: optional(field.moment),
    limit: field.limit,
    cursor: field.cursor,
  }),
  summarize: ({ channel }) => `Read Slack messages${field.named(' in ', channel)}`,
  async run({ channel: given, after, before, limit = field.pageSize, cursor }, slack) {
    const channel = await findChannel(slack, given);
    const [oldest, latest] = [after, before].map(
      (moment) => moment && String(field.secondsOf(moment, slack.context.timezone)),
    );
    const page = await slack.read((web) =>
      web.conversations.history({ channel: channel.id, oldest, latest, limit, cursor }),
    );
    return {
      channel: channel.name,
      channel_id: channel.id,
      messages: await presentMessages(slack, page.messages),
      next_cursor: cursorOf(page),
    };
  },
});

const thread = read({
  name: 'slack_get_thread',
  description: 'Read the whole thread that a message is in, oldest first, with a link to it.',
  input: z.object({ ...field.oneMessage, cursor: field.cursor }),
  summarize: ({ channel }) => `Read a Slack thread${field.named(' in ', channel)}`,
  async run({ cursor, ...input }, slack) {
    const channel = await findChannel(slack, input.channel);
    const { posted } = await messageIn(slack, channel, input.ts);
    const ts = posted.thread_ts ?? posted.ts;
    const page = await slack.read((web) =>
      web.conversations.replies({ channel: channel.id, ts, limit: 100, cursor }),
    );
    const messages = await presentMessages(slack, page.messages);
    return {
      channel: channel.name,
      channel_id: channel.id,
      url: permalink(await siteOf(slack), channel.id, ts),
      messages: messages.map(({ thread_ts: _, ...message }) => message),
      next_cursor: cursorOf(page),
    };
  },
});

const search = read({
  name: 'slack_search_messages',
  description: 'Search messages. Takes "a phrase", -word, in:#channel, from:@handle, after:DATE.',
  input: searchInput,
  summarize: ({ query }) => `Search Slack for “${query}”`,
  async run({ query, sort, page }, slack) {
    const { messages: found } = await slack.read((web) =>
      web.search.messages({ query, sort, page, count: 20 }),
    );
    const matches = found?.matches ?? [];
    const messages = [];
    for (const [index, message] of (await presentMessages(slack, matches)).entries()) {
      const { channel = {}, permalink: url } = matches[index] ?? {};
      // In a match, a direct conversation is named by the other person's id.
      const { id, name } = await channelOf(slack, { user: channel.name, ...channel });
      const thread_ts = URL.parse(url ?? '')?.searchParams.get('thread_ts') ?? undefined;
      messages.push({ ...message, channel: name, channel_id: id, thread_ts, url });
    }
    return { total: found?.total, messages, next_page: nextPage(found?.paging) };
  },
});

const pinsSchema = z.array(z.object({ message: z.unknown().optional() }));

const pins = read({
  name: 'slack_list_pins',
  description: "List a channel's pinned messages.",
  rare: true,
  input: z.object({ channel: field.channel }),
  summarize: ({ channel }) => `List the Slack pins${field.named(' in ', channel)}`,
  async run(input, slack) {
    const channel = await findChannel(slack, input.channel);
    const { items = [] } = await slack.read((web) => web.pins.list({ channel: channel.id }));
    const pinned = pinsSchema.parse(items).flatMap(({ message }) => message ?? []);
    const messages = await presentMessages(slack, pinned);
    return { channel: channel.name, channel_id: channel.id, messages };
  },
});

const findPeople = read({
  name: 'slack_find_people',
  description: 'Find people by part of their name, handle, email address or title.',
  input: z.object({ query: optional(z.string().trim().max(200)), page: field.page }),
  summarize: ({ query }) => (query ? `Look for “${query}” in Slack` : 'List the people in Slack'),
  async run({ query = '', page = 1 }, slack) {
    const found = matching(await everyone(slack), query);
    return {
      total: found.length,
      people: found.slice((page - 1) * field.pageSize, page * field.pageSize),
      next_page: nextPage({ page, pages: found.length / field.pageSize }),
    };
  },
});

const getPerson = read({
  name: 'slack_get_person',
  description: "One person's profile, with their time zone, status and presence.",
  input: z.object({ person: field.person }),
  summarize: ({ person }) => `Look up a Slack profile${field.named(': ', person)}`,
  async run(input, slack) {
    const person = await findPerson(slack, input.person);
    const { presence } = await slack.read((web) => web.users.getPresence({ user: person.id }));
    return { ...person, presence };
  },
});

export const readTools = [history, thread, search, pins, findPeople, getPerson];
