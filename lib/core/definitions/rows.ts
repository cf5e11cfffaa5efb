import { and, eq, type SQL } from 'drizzle-orm';
import type { Queryable } from '@/lib/platform/db/database';
import { notFound } from '@/lib/platform/errors';
import type { Core } from '../core';
import type { Catalog } from './catalog';
import { type Definition, type Versioned, versionName } from './kind';
import type { Entry } from './merge';
import { type DefinitionRow, definitions, definitionVersions } from './schema';
import type { KindName, Source } from './views';

export interface Key {
  tenantId: string;
  kind: KindName;
  name: string;
}

export type FileEntry = Entry<Source, Definition<Versioned>>;

export function catalogOf(core: Core, kind: KindName): Catalog {
  return kind === 'agent' ? core.agents : core.subagents;
}

export function isKey(
  table: typeof definitions | typeof definitionVersions,
  { tenantId, kind, name }: Key,
): SQL | undefined {
  return and(eq(table.tenantId, tenantId), eq(table.kind, kind), eq(table.name, name));
}

export async function findRow(db: Queryable, key: Key): Promise<DefinitionRow | undefined> {
  const [row] = await db.select().from(definitions).where(isKey(definitions, key));
  return row;
}

export async function findVersion(
  db: Queryable,
  key: Key,
  number: number,
): Promise<typeof definitionVersions.$inferSelect> {
  const [version] = await db
    .select()
    .from(definitionVersions)
    .where(and(isKey(definitionVersions, key), eq(definitionVersions.number, number)));
  if (!version) throw notFound(`Version ${number} of that ${key.kind}`);
  return version;
}

export async function findFile(core: Core, { kind, name }: Key): Promise<FileEntry | undefined> {
  return (await catalogOf(core, kind).files()).entries.find(({ id }) => id === name);
}

/** Whether the database holds any text of it that counts. A deleted one has only versions. */
export function isEdited(row: DefinitionRow | undefined): boolean {
  return row !== undefined && (row.published !== null || row.draft !== null);
}

export function liveVersion(
  row: Pick<DefinitionRow, 'published'> | undefined,
  file: FileEntry | undefined,
): string | null {
  return row?.published ? versionName(row.published) : (file?.value.version ?? null);
}

export async function liveText(
  db: Queryable,
  row: DefinitionRow | undefined,
  file: FileEntry | undefined,
): Promise<string | null> {
  return row?.published ? (await findVersion(db, row, row.published)).text : (file?.text ?? null);
}
