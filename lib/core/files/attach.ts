import { and, inArray } from 'drizzle-orm';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import type { Tx } from '@/lib/platform/db/database';
import { AppError } from '@/lib/platform/errors';
import type { Attachment } from '../journal/events';
import { isToolError } from '../tools/tool';
import { attachments, uploads } from './schema';
import { findUpload, refOf, type Upload } from './uploads';
import { addFile, changeWorkspace, listFiles, type Place } from './workspace';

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
    const { path, remark } = await putUnderOwnName(tx, place, upload, attached).catch(tooLarge);
    const note = [remark, upload.note].filter(Boolean).join(' ') || null;
    attached.push({ ...refOf(upload), name: path, note });
  }
  return attached;
}

/**
 * A file that is sent again is usually a corrected one, so it takes the name and the earlier one
 * moves aside. It gives way only to a folder, or to another file of the same message.
 */
async function putUnderOwnName(
  tx: Tx,
  place: Place,
  upload: Upload,
  siblings: Attachment[],
): Promise<{ path: string; remark?: string }> {
  const { name, content } = upload;
  const earlier = (await listFiles(tx, place)).find(({ path }) => path === name);
  const isSibling = siblings.some((sibling) => sibling.name === name);
  if (earlier && !isSibling && earlier.content.sha256 !== content.sha256) {
    await changeWorkspace(tx, place, { put: [{ path: name, content }] });
    const moved = await addFile(tx, place, { name, content: earlier.content });
    return {
      path: name,
      remark: `The earlier file of this name is now ${JSON.stringify(moved.path)}.`,
    };
  }
  const { path } = await addFile(tx, place, upload);
  if (path === name) return { path };
  return {
    path,
    remark: `It was uploaded as ${JSON.stringify(name)}, a name that was taken. Go by its new one.`,
  };
}

function tooLarge(error: unknown): never {
  if (!isToolError(error)) throw error;
  throw new AppError('too_large', `${error.message} Send this file in a new chat.`);
}
