import type { AssistantContent, ModelMessage, ToolResultPart, UserContent } from 'ai';
import { sha256 } from '@/lib/platform/crypto/hash';
import { cutText } from '@/lib/platform/text';
import type { FileRef, HistoryEdits, ProviderData } from '../journal/events';
import type { CallState } from '../journal/state';
import type { Block, Request } from './history';
import { fateOf, imagesOf } from './images';
import { noEdits } from './plan';
import { withoutWithdrawn } from './withdraw';

/**
 * Old prompts are rebuilt from the journal and checked against their digests. So a change to what
 * this file or `history.ts` produces needs a new version, with the old one kept beside it.
 */
export const rendererVersion = 1;

export function renderMessages(
  blocks: Block[],
  edits: HistoryEdits,
  model: string,
): ModelMessage[] {
  const usedIds = new Set<string>();
  return blocks
    .filter((_, index) => !isDropped(edits, index))
    .flatMap((block): ModelMessage[] => {
      if (block.kind === 'step') return renderStep(block, edits, block.model === model, usedIds);
      if (block.kind === 'assistant') return [{ role: 'assistant', content: block.text }];
      return [{ role: 'user', content: requestContent(block, edits) }];
    });
}

/** What a message holds in place of an image's bytes, until the moment that it is sent. */
export function imageReference({ sha256: hash }: FileRef): string {
  return `sha256:${hash}`;
}

function requestContent(request: Request, edits: HistoryEdits): UserContent {
  const text = requestText(request, edits);
  const shown = imagesOf(request).filter((image) => fateOf(edits, image) === 'shown');
  if (shown.length === 0) return text;
  const parts = shown.map((image) => ({
    type: 'file' as const,
    mediaType: image.media_type,
    filename: image.name,
    data: imageReference(image),
  }));
  return [{ type: 'text', text }, ...parts];
}

function unseenImages(request: Request, edits: HistoryEdits): string[] {
  return imagesOf(request).flatMap((image) => {
    const fate = fateOf(edits, image);
    if (fate === 'shown') return [];
    const why = {
      refused: 'this model does not take it',
      no_room: 'there is no room for it',
      unreadable: 'it is damaged or too large',
    }[fate];
    return `You cannot see the image ${JSON.stringify(image.name)}: ${why}. Do not guess what it shows.`;
  });
}

export function requestText(request: Request, edits: HistoryEdits): string {
  const { summary, context, notes, text } = request;
  const standing = notes.filter(({ ref }) => !edits.withdrawn.includes(ref));
  const lists = Array.from(
    Map.groupBy(standing, ({ heading }) => heading),
    ([heading, group]) => [`${heading}:`, ...group.map((note) => `- ${note.text}`)].join('\n'),
  );
  const earlier = summary ? [`Summary of the conversation before this message:\n${summary}`] : [];
  // A note or a summary must not be able to end the block, and pass for the user's own words.
  const lines = [...earlier, context, ...unseenImages(request, edits), ...lists]
    .filter(Boolean)
    .join('\n')
    .replaceAll('</context>', '</ context>');
  return lines ? `<context>\n${lines}\n</context>\n\n${text}` : text;
}

export function isDropped({ dropped }: HistoryEdits, index: number): boolean {
  return dropped.some(([start, end]) => index >= start && index < end);
}

export function digestOf(system: string[], tools: string, messages: ModelMessage[]): string {
  return sha256(JSON.stringify([system, tools, messages]));
}

export function joinSections(sections: string[]): string {
  return sections.join('\n\n');
}

function renderStep(
  step: Extract<Block, { kind: 'step' }>,
  edits: HistoryEdits,
  isSameModel: boolean,
  usedIds: Set<string>,
): ModelMessage[] {
  const sentBack = (data: ProviderData | null | undefined): { providerOptions?: ProviderData } =>
    isSameModel && data ? { providerOptions: data } : {};
  const content: Exclude<AssistantContent, string> = [];
  const results: ToolResultPart[] = [];

  for (const part of step.parts) {
    if (part.type !== 'call') {
      // Providers want reasoning back where it led to a call, or where they signed it.
      const isWanted = isSameModel && (step.calls.length > 0 || part.provider_data !== undefined);
      if (part.type === 'text' ? part.text.trim() : isWanted) {
        content.push({ type: part.type, text: part.text, ...sentBack(part.provider_data) });
      }
      continue;
    }
    const call = step.calls.find(({ id }) => id === part.id);
    if (!call) continue;
    const names = { toolCallId: wireId(call, usedIds), toolName: wireName(call.name) };
    content.push({
      type: 'tool-call',
      ...names,
      input: call.input,
      ...sentBack(call.providerData),
    });
    const type = call.result?.status === 'ok' ? 'text' : 'error-text';
    const value = resultText(call, edits);
    results.push({ type: 'tool-result', ...names, output: { type, value } });
  }
  const answer: ModelMessage = { role: 'assistant', content };
  return results.length > 0 ? [answer, { role: 'tool', content: results }] : [answer];
}

/** The provider's own id, unless a provider would refuse it: some give `call_0` to every call. */
function wireId(call: CallState, usedIds: Set<string>): string {
  const isUsable = /^[\w-]{1,40}$/.test(call.providerId) && !usedIds.has(call.providerId);
  const id = isUsable ? call.providerId : call.id;
  usedIds.add(id);
  return id;
}

/** A model may make up a name that its own API then refuses to be sent. */
function wireName(name: string): string {
  return name.replaceAll(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

export function resultText({ id, result, decision }: CallState, edits = noEdits): string {
  const output = result
    ? withoutWithdrawn(result.output, edits.withdrawn)
    : 'This call was cancelled before it gave a result.';
  const whole = typeof output === 'string' ? output : JSON.stringify(output);
  const start = cutText(whole, edits.shortened[id] ?? Infinity);
  const more = `For more of its ${whole.length} characters, call read_result with id ${id} and offset ${start.length}.`;
  const text = start.length < whole.length ? `${start}\n[Shortened to fit. ${more}]` : whole;
  if (decision?.decision !== 'approve' || !decision.input) return text;
  return `[The user changed the arguments to ${JSON.stringify(decision.input)}]\n${text}`;
}
