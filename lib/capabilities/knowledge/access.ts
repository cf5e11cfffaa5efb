import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { ToolContext } from '@/lib/core/tools/tool';
import { type Actor, hasRole, type Owner } from '@/lib/platform/auth/actor';
import { ownedBy } from '@/lib/platform/auth/owned-by';
import { groupMembers } from '@/lib/platform/auth/schema';
import type { Queryable, Tx } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import { documentIdOf } from './document';
import { type DocumentRow, documents, grants } from './schema';

export interface Viewer extends Owner {
  /** The only documents that their agent may read. It narrows what they see, and never widens it. */
  within?: string[] | null;
}

export function viewerOf({
  actor,
  executor,
}: Pick<ToolContext, 'actor' | 'executor'>): Actor & Viewer {
  return { ...actor, within: executor.knowledge };
}

/**
 * The one statement of who sees a document. Every query on documents has it, and nothing caches
 * it, so a revoked right is gone with the commit. It takes no role: an admin sees no more.
 */
export function visibleTo(viewer: Viewer): SQL {
  return sql`(
    ${documents.tenantId} = ${viewer.tenantId}
    and ${viewer.within ? inArray(documents.id, viewer.within) : sql`true`}
    and ${documents.status} not in ('uploading', 'deleted')
    and (
      ${documents.userId} = ${viewer.userId}
      or ${documents.visibility} = 'shared'
      or (${documents.visibility} = 'restricted' and ${documents.id} in (
        select ${grants.documentId} from ${grants} where ${ownedBy(grants, viewer)}
        union all
        select ${grants.documentId} from ${grants}
        join ${groupMembers} on ${groupMembers.groupId} = ${grants.groupId}
        where ${ownedBy(groupMembers, viewer)}
      ))
    )
  )`;
}

export function isVisible(viewer: Owner, id: string): SQL {
  return sql`(${documents.id} = ${id} and ${visibleTo(viewer)})`;
}

export function isOwner(actor: Owner, document: DocumentRow): boolean {
  return document.userId === actor.userId;
}

/** An admin can take down what the whole tenant sees, as its owner may have left. */
export function mayDelete(actor: Actor, document: DocumentRow): boolean {
  return isOwner(actor, document) || (document.visibility === 'shared' && hasRole(actor, 'admin'));
}

export function required<T>([row]: T[]): T {
  if (row === undefined) throw notFound('The document');
  return row;
}

export async function findDocument(db: Queryable, viewer: Owner, id: string): Promise<DocumentRow> {
  return required(await db.select().from(documents).where(isVisible(viewer, id)));
}

export async function lockDocument(tx: Tx, viewer: Owner, id: string): Promise<DocumentRow> {
  return required(await tx.select().from(documents).where(isVisible(viewer, id)).for('update'));
}

export async function unseenOf(db: Queryable, viewer: Owner, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const isSeen = visibleTo({ ...viewer, within: ids });
  const seen = await db.select({ id: documents.id }).from(documents).where(isSeen);
  return ids.filter((id) => !seen.some((row) => row.id === id));
}

/** Which of these refs are of documents that were deleted, or that the viewer no longer sees. */
export async function withdrawnRefs(
  db: Queryable,
  viewer: Owner,
  refs: string[],
): Promise<string[]> {
  const byDocument = Map.groupBy(refs, documentIdOf);
  const ids = [...byDocument.keys()].filter((id) => id !== undefined);
  if (ids.length === 0) return [];
  const rows = await db
    .select({ id: documents.id })
    .from(documents)
    .where(and(inArray(documents.id, ids), eq(documents.status, 'ready'), visibleTo(viewer)));
  const standing = new Set(rows.map(({ id }) => id));
  return ids.flatMap((id) => (standing.has(id) ? [] : (byDocument.get(id) ?? [])));
}
