import { and, inArray } from 'drizzle-orm';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Tx } from '@/lib/platform/db/database';
import { AppError } from '@/lib/platform/errors';
import type { Attachment } from '../journal/events';
import { isToolError } from '../tools/tool';
import { attachments, uploads } from './schema';
import { findUpload, refOf } from './uploads';
import { addFile, type Place } from './workspace';

/** Ties uploads to a conversation and puts them in its workspace. Each is named as it is there. */
export async function attachUploads(tx: Tx, place: Place, ids: string[]): Promise<Attachment[]> {
  const { actor, conversationId } = place;
  // The lock keeps them from being deleted or swept before the commit.
  await tx
    .select({ id: uploads.id })
    .from(uploads)
    .where(and(ownedBy(uploads, actor), inArray(uploads.id, ids)))
    .for('key share');
  const attached: Attachment[] = [];
  for (const id of new Set(ids)) {
    const upload = await findUpload(tx, actor, id);
    await tx.insert(attachments).values({ conversationId, uploadId: id }).onConflictDoNothing();
    const { path } = await addFile(tx, place, upload).catch((error: unknown) => {
      if (!isToolError(error)) throw error;
      throw new AppError('too_large', `${error.message} Send this file in a new chat.`);
    });
    const renamed =
      path !== upload.name && `Uploaded as ${JSON.stringify(upload.name)}, a name that was taken.`;
    const note = [renamed, upload.note].filter(Boolean).join(' ') || null;
    attached.push({ ...refOf(upload), name: path, note });
  }
  return attached;
}
