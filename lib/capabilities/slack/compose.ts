import type { SectionBlock } from '@slack/web-api';
import { excerpt } from '@/lib/platform/text';
import type { Slack } from './client';
import { messageIn } from './messages';
import { describePerson, findPerson } from './people';
import type { Channel, Person } from './shapes';
import { blocksOf, decode, encode, type Mention } from './text';

export interface Composed {
  /** As its readers will see it. */
  shown: string;
  notifies: string[];
  content: { text: string; blocks: SectionBlock[]; parse: 'none'; link_names: false };
}

/** Slack fetches an address in order to unfurl it, which would hand the address to its host. */
export const noUnfurls = { unfurl_links: false, unfurl_media: false };

const crowds = new Map([
  ['here', 'Everyone active in the channel (@here)'],
  ['channel', 'Everyone in the channel (@channel)'],
  ['everyone', 'The whole workspace (@everyone)'],
]);

export async function compose(
  slack: Slack,
  { text, mention = [] }: { text: string; mention?: string[] },
  mayLink?: (url: string) => boolean,
): Promise<Composed> {
  const mentions: Mention[] = [];
  const notifies: string[] = [];
  const people = new Map<string, Person>();
  for (const given of new Set(mention)) {
    const typed = given.replace(/^@/, '');
    const crowd = crowds.get(typed);
    if (crowd) {
      mentions.push({ typed, code: `<!${typed}>` });
      notifies.push(crowd);
    } else {
      const person = await findPerson(slack, given);
      const spellings = [typed, person.handle];
      const written = spellings.find((one) => text.toLowerCase().includes(`@${one.toLowerCase()}`));
      people.set(person.id, person);
      mentions.push({ typed: written ?? typed, code: `<@${person.id}>` });
      notifies.push(describePerson(person));
    }
  }
  const markup = encode(text, mentions, mayLink);
  const blocks = blocksOf(markup, slack.context.callId);
  const content = { text: blocks[0]?.text?.text ?? '', blocks };
  return {
    shown: decode(markup, people),
    notifies,
    content: { ...content, parse: 'none', link_names: false },
  };
}

/** The thread that a message is in or would start. Slack wants the parent's ts, never a reply's. */
export async function threadOf(
  slack: Slack,
  channel: Channel,
  ts: string | undefined,
): Promise<{ ts: string; quote: string } | undefined> {
  if (!ts) return undefined;
  const { posted, message } = await messageIn(slack, channel, ts);
  return { ts: posted.thread_ts ?? ts, quote: `${message.from}: ${excerpt(message.text, 160)}` };
}
