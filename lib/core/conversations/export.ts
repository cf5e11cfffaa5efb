import { z } from 'zod';
import { cutText, excerpt } from '@/lib/platform/text';
import { formatSize } from '../files/limits';
import type { FileRef } from '../journal/events';
import { statusOf, summaryOf } from '../journal/state';
import { messagesOf, speakers } from '../trace/messages';
import { traceOf } from '../trace/trace';
import type { LoadedConversation } from './load';
import { presentSessionDetail } from './present';
import { isInherited, type PathEntry } from './tree';

export const exportQuerySchema = z.object({
  format: z.enum(['markdown', 'json']).default('markdown'),
});

const formats = {
  markdown: { extension: 'md', mediaType: 'text/markdown', write: toMarkdown },
  json: { extension: 'json', mediaType: 'application/json', write: toJsonText },
};

/** The active branch, as a download. */
export function exportSession(loaded: LoadedConversation, format: keyof typeof formats): Response {
  const { extension, mediaType, write } = formats[format];
  return new Response(write(loaded), {
    headers: {
      'Content-Type': `${mediaType}; charset=utf-8`,
      'Content-Disposition': attachmentHeader(loaded.conversation.title, extension),
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
    },
  });
}

/** The name keeps letters and digits only. Clients that ignore `filename*` get the ASCII ones. */
export function attachmentHeader(title: string, extension: string): string {
  const nameFrom = (words: string[] | null): string => {
    const stem = cutText(words?.join('-').toLowerCase() ?? '', 60).replace(/-$/, '');
    return `${stem ? `chat-${stem}` : 'chat'}.${extension}`;
  };
  const unaccented = title.normalize('NFKD').replaceAll(/\p{M}/gu, '');
  const ascii = nameFrom(unaccented.match(/[a-zA-Z0-9]+/g));
  const full = nameFrom(title.match(/[\p{L}\p{M}\p{N}]+/gu));
  return `attachment; filename="${ascii}"; filename*=UTF-8''${encodeURIComponent(full)}`;
}

function toJsonText(loaded: LoadedConversation): string {
  const { match: _, ...session } = presentSessionDetail(loaded);
  return `${JSON.stringify({ ...session, ...traceOf(loaded.path) }, null, 2)}\n`;
}

function toMarkdown({ conversation, path }: LoadedConversation): string {
  const blocks = [`# ${plain(conversation.title)}`];
  let speaker: string | undefined;
  for (const { role, content } of path.flatMap(passagesOf)) {
    if (role !== speaker || role === 'user') blocks.push(`## ${speakers[role]}`);
    blocks.push(content);
    speaker = role;
  }
  return `${blocks.join('\n\n')}\n`;
}

interface Passage {
  role: keyof typeof speakers;
  content: string;
  seq: number;
}

function passagesOf(entry: PathEntry): Passage[] {
  const calls = Object.values(entry.turn.calls)
    .filter((call) => isInherited(entry, call))
    .flatMap((call) => [
      note(call.seq, `${call.agent} · ${call.name}: ${summaryOf(call)} (${statusOf(call)})`),
      ...call.artifacts.map((file) => note(call.seq, `Made ${describeFile(file)}`)),
    ]);
  return [...wordsOf(entry), ...calls, ...endingOf(entry)].toSorted(
    (first, second) => first.seq - second.seq,
  );
}

/** With the files and the sender that came with the turn's message, which is the user's last. */
function wordsOf(entry: PathEntry): Passage[] {
  const { attachments = [], started_by: sender } = entry.turn.accepted;
  const notes = [
    ...(sender ? [`Sent by the ${sender.kind} “${sender.name}”`] : []),
    ...attachments.map((file) => `Attached ${describeFile(file)}`),
  ].map((text) => `> ${plain(text)}`);
  const messages = messagesOf([entry]);
  const own = messages.findLast(({ role }) => role === 'user');
  return messages.map((message) =>
    message === own
      ? { ...message, content: [message.content, ...notes].filter(Boolean).join('\n\n') }
      : message,
  );
}

function describeFile({ name, size }: FileRef): string {
  return `${name} (${formatSize(size)})`;
}

function endingOf({ turn: { ended, status }, through }: PathEntry): Passage[] {
  if (!ended || ended.seq > through || status === 'completed') return [];
  return [note(ended.seq, ended.error ? `Failed: ${ended.error.message}` : 'Stopped.')];
}

function note(seq: number, text: string): Passage {
  return { role: 'assistant', content: `> ${plain(text)}`, seq };
}

/** One line that Markdown shows as it is. An underscore inside a word is already literal. */
function plain(text: string): string {
  return excerpt(text, Infinity).replaceAll(/[\\`*[\]<>&#~$]|\b_|_\b/g, '\\$&');
}
