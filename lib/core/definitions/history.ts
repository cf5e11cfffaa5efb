import { and, desc, lt } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/lib/platform/auth/actor';
import { diffOf } from '@/lib/platform/diff';
import { notFound } from '@/lib/platform/errors';
import { type Page, type PageQuery, readCursor, toPage } from '@/lib/platform/http/pagination';
import type { Core } from '../core';
import { lookUpNames, type NameOf } from '../receipts/people';
import { versionName } from './kind';
import { stampOf } from './read';
import { findFile, findRow, findVersion, isKey, liveText } from './rows';
import { type DefinitionRow, definitionVersions as versions } from './schema';
import type { DiffView, KindName, VersionItem, VersionView } from './views';

function itemOf(
  version: Pick<typeof versions.$inferSelect, 'number' | 'note' | 'publishedBy' | 'publishedAt'>,
  row: DefinitionRow | undefined,
  nameOf: NameOf,
): VersionItem {
  const { number, note, publishedBy, publishedAt } = version;
  return {
    number,
    version: versionName(number),
    note,
    published: stampOf(nameOf, publishedBy, publishedAt),
    live: row?.published === number,
  };
}

/** Newest first. They outlive a reset and a delete. */
export async function listVersions(
  core: Core,
  { tenantId }: Actor,
  kind: KindName,
  name: string,
  query: PageQuery,
): Promise<Page<VersionItem>> {
  const key = { tenantId, kind, name };
  const row = await findRow(core.db, key);
  if (!row && !(await findFile(core, key))) throw notFound(`That ${kind}`);
  const before = readCursor(query, z.int32());
  const { number, note, publishedBy, publishedAt } = versions;
  const found = await core.db
    .select({ number, note, publishedBy, publishedAt })
    .from(versions)
    .where(and(isKey(versions, key), before === undefined ? undefined : lt(number, before)))
    .orderBy(desc(number))
    .limit(query.limit + 1);
  const publishers = found.map((version) => version.publishedBy);
  const nameOf = await lookUpNames(core.db, tenantId, publishers);
  return toPage(
    found,
    query,
    (version) => version.number,
    (version) => itemOf(version, row, nameOf),
  );
}

function numberIn(reference: string): number {
  const [, digits] = /^v?(\d{1,9})$/.exec(reference) ?? [];
  if (!digits) throw notFound('That version');
  return Number(digits);
}

export async function getVersion(
  { db }: Core,
  { tenantId }: Actor,
  kind: KindName,
  name: string,
  reference: string,
): Promise<VersionView> {
  const key = { tenantId, kind, name };
  const version = await findVersion(db, key, numberIn(reference));
  const nameOf = await lookUpNames(db, tenantId, [version.publishedBy]);
  return { ...itemOf(version, await findRow(db, key), nameOf), text: version.text };
}

/** `reference` is a version, `draft`, `live` or `file`. With none: `live`, or failing that `draft`. */
export async function textAt(
  core: Core,
  { tenantId }: Actor,
  kind: KindName,
  name: string,
  reference?: string,
): Promise<string> {
  const key = { tenantId, kind, name };
  if (reference && /\d/.test(reference)) {
    return (await findVersion(core.db, key, numberIn(reference))).text;
  }
  const [row, file] = await Promise.all([findRow(core.db, key), findFile(core, key)]);
  const live = await liveText(core.db, row, file);
  const texts = new Map([
    ['live', live],
    ['draft', row?.draft?.text],
    ['file', file?.text],
  ]);
  const text = reference ? texts.get(reference) : (live ?? row?.draft?.text);
  if (typeof text === 'string') return text;
  throw notFound(reference ? `The ${reference} text of that ${kind}` : `That ${kind}`);
}

export async function diffVersions(
  core: Core,
  actor: Actor,
  kind: KindName,
  name: string,
  { from, to }: { from: string; to: string },
): Promise<DiffView> {
  const read = async (reference: string): Promise<string> =>
    (await textAt(core, actor, kind, name, reference)).replace(/\n$/, '');
  return { from, to, diff: diffOf(await read(from), await read(to)) };
}
