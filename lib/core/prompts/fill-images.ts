import type { ModelMessage } from 'ai';
import type { Owner } from '@/lib/platform/auth/actor';
import type { Db } from '@/lib/platform/db/database';
import { loadPicture, type Picture } from '../files/pictures';
import type { HistoryEdits } from '../journal/events';
import type { Block } from './history';
import { fateOf, imagesOf } from './images';
import { imageReference, isDropped } from './render';

/** By the reference that stands for each in a rendered message. */
export type Pictures = Map<string, Picture>;

/** Loads the images that the edits leave in, and notes in the edits what will really be sent. */
export async function loadImages(
  db: Db,
  owner: Owner,
  blocks: Block[],
  planned: HistoryEdits,
): Promise<{ edits: HistoryEdits; pictures: Pictures }> {
  const pictures: Pictures = new Map();
  if (!planned.images) return { edits: planned, pictures };
  const images: HistoryEdits['images'] = {};
  for (const image of blocks.filter((_, index) => !isDropped(planned, index)).flatMap(imagesOf)) {
    images[image.id] = fateOf(planned, image);
    if (images[image.id] !== 'shown') continue;
    const picture = await loadPicture(db, owner, image);
    if (picture) pictures.set(imageReference(image), picture);
    else images[image.id] = 'unreadable';
  }
  return { edits: { ...planned, images }, pictures };
}

/** The messages as they are sent: with bytes where the digest covers a reference. */
export function fillImages(messages: ModelMessage[], pictures: Pictures): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== 'user' || typeof message.content === 'string') return message;
    const content = message.content.map((part) => {
      if (part.type !== 'file' || typeof part.data !== 'string') return part;
      return { ...part, ...pictures.get(part.data) };
    });
    return { ...message, content };
  });
}
