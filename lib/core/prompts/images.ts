import type { PathEntry } from '../conversations/tree';
import { isPicture } from '../files/media-types';
import type { Attachment, HistoryEdits, ImageFate } from '../journal/events';
import { type StepState, stepsOf, type TurnState } from '../journal/state';
import type { Block } from './history';
import type { PreModelHook } from './plan';

/** About the most that providers count for one image at the size that we send. */
export const tokensPerImage = 1600;
const imagesInPrompt = 20;

export function imagesOf(block: Block): Attachment[] {
  if (block.kind !== 'user') return [];
  return block.attachments?.filter(({ media_type }) => isPicture(media_type)) ?? [];
}

export function fateOf({ images }: HistoryEdits, { id }: Attachment): ImageFate {
  return images?.[id] ?? 'shown';
}

/** Servers do not say beforehand whether a model sees, and each words its refusal differently. */
export function mayHaveRefusedImages({ prompt, error }: StepState): boolean {
  if (!error || !Object.values(prompt.images ?? {}).includes('shown')) return false;
  if (error.code === 'model_refused') return true;
  return error.code === 'model_unavailable' && /image|vision|multi-?modal/i.test(error.message);
}

/**
 * The images not to send to this model: those of a step that it has just refused, and those that
 * it once answered without. A refusal that had another cause is thus forgotten with its turn.
 */
export function refusedImages(path: PathEntry[], model: string): Set<string> {
  const idsOf = ({ prompt }: StepState, wanted: ImageFate): string[] =>
    Object.entries(prompt.images ?? {}).flatMap(([id, fate]) => (fate === wanted ? id : []));
  const ids = path.flatMap((entry) =>
    stepsOf(entry.turn).flatMap((step) => {
      if (!step.prompt.images || step.prompt.model !== model) return [];
      if (step.status === 'ok') return idsOf(step, 'refused');
      return entry === path.at(-1) && mayHaveRefusedImages(step) ? idsOf(step, 'shown') : [];
    }),
  );
  return new Set(ids);
}

/** The newest images get up to half of the history's room. The rest are named in a note. */
export function chooseImages(refused: Set<string> | 'all'): PreModelHook {
  return (edits, { blocks, budget }) => {
    const newestFirst = blocks.toReversed().flatMap(imagesOf);
    if (newestFirst.length === 0) return edits;
    let room = Math.min(imagesInPrompt, Math.floor(budget / 2 / tokensPerImage));
    const images: Record<string, ImageFate> = {};
    for (const image of newestFirst) {
      const isRefused = refused === 'all' || refused.has(image.id);
      const fate = isRefused ? 'refused' : room > 0 ? 'shown' : 'no_room';
      if (fate === 'shown') room -= 1;
      images[image.id] ??= fate;
    }
    return { ...edits, images };
  };
}

/** For the user: which images of this turn's message the model answered without, and why. */
export function imageWarnings(turn: TurnState): string[] {
  const { attachments = [] } = turn.accepted;
  const prompts = stepsOf(turn).flatMap(({ status, prompt }) => (status === 'ok' ? prompt : []));
  return attachments.flatMap(({ id, name }) => {
    const [first, ...later] = prompts.filter(({ images }) => images?.[id]);
    const fate = first?.images?.[id];
    if (!first || !fate || fate === 'shown') return [];
    if (later.some(({ images }) => images?.[id] === 'shown')) return [];
    return {
      refused: `${first.model} did not take the image “${name}”, and answered without seeing it. Pick a model that sees images, then regenerate.`,
      no_room: `The image “${name}” did not fit in the window of ${first.model}, which answered without seeing it.`,
      unreadable: `The image “${name}” is damaged or too large, so the model answered without seeing it.`,
    }[fate];
  });
}
