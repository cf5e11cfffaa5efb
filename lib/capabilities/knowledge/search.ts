import { and, eq, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Core } from '@/lib/core/core';
import { type Viewer, visibleTo } from './access';
import { type Kind, limits, refOf, urlOf } from './document';
import { passageColumns, shelfOf } from './passages';
import { documents, passages } from './schema';
import type { Passage } from './split';

export const querySchema = z
  .string()
  .trim()
  .min(1, 'Say what to look for.')
  .max(limits.queryLength);

export interface PassageHit extends Passage {
  document_id: string;
  kind: Kind;
  title: string;
  /** The document's, such as pages that could not be read. */
  warnings: string[];
  score: number;
  /** Opens the passage, for whoever may see it then. */
  url: string;
}

/** The search is given what the viewer may see, so nothing else bears on ranks, scores or the limit. */
export async function searchKnowledge(
  { db, search }: Core,
  viewer: Viewer,
  query: string,
  options: { limit: number; signal?: AbortSignal },
): Promise<PassageHit[]> {
  const isSearchable = and(visibleTo(viewer), eq(documents.status, 'ready'));
  const groups = db.select({ id: documents.id }).from(documents).where(isSearchable);
  const found = await search.find(shelfOf(viewer), query, { ...options, groups });
  // Passages that share only "the" with the query would be cited as if they answered it.
  const meaningful = found.filter(
    ({ coverage, similarity }) => coverage > 0 || similarity !== null,
  );
  if (meaningful.length === 0) return [];

  const isFound = meaningful.map(({ id, group }) =>
    and(eq(passages.documentId, group), eq(passages.position, Number(id.slice(group.length + 1)))),
  );
  const { id, kind, title, revision, warnings } = documents;
  const rows = await db
    .select({ id, kind, title, revision, warnings, ...passageColumns })
    .from(passages)
    .innerJoin(documents, eq(id, passages.documentId))
    .where(and(or(...isFound), isSearchable));
  const byRef = new Map(rows.map((row) => [refOf(row), row]));
  return meaningful.flatMap(({ id: ref, score }) => {
    const row = byRef.get(ref);
    if (!row) return [];
    const { id: document_id, revision: _, ...rest } = row;
    return { document_id, ...rest, score, url: urlOf(row) };
  });
}
