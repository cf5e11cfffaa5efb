import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/lib/platform/auth/actor';
import { notFound } from '@/lib/platform/errors';
import type { Core } from '../core';
import { lookUpNames, type NameOf } from '../receipts/people';
import { parseText, validate } from './check';
import type { Kind, Versioned } from './kind';
import { isRefused } from './refusal';
import {
  catalogOf,
  type FileEntry,
  findFile,
  findRow,
  isEdited,
  liveText,
  liveVersion,
} from './rows';
import { type DefinitionRow, definitions } from './schema';
import type { DefinitionItem, DefinitionList, DefinitionView, KindName, Stamp } from './views';

export function stampOf(nameOf: NameOf, userId: string, at: Date | string): Stamp {
  return { user_id: userId, name: nameOf(userId), at: new Date(at).toISOString() };
}

/** All that an admin can edit: files, published ones, drafts and disabled ones. */
export async function listDefinitions(
  core: Core,
  { tenantId }: Actor,
  kindName: KindName,
): Promise<DefinitionList> {
  const catalog = catalogOf(core, kindName);
  const [inventory, onDisk, stored] = await Promise.all([
    catalog.inventory(tenantId),
    catalog.files(),
    core.db
      .select()
      .from(definitions)
      .where(and(eq(definitions.tenantId, tenantId), eq(definitions.kind, kindName))),
  ]);
  const editors = stored.map(({ changedBy }) => changedBy);
  const nameOf = await lookUpNames(core.db, tenantId, editors);
  const files = new Map(onDisk.entries.map((file) => [file.id, file]));
  const live = new Map(inventory.entries.map(({ id, value }) => [id, value]));
  const rows = new Map(stored.map((row) => [row.name, row]));
  const ids = new Set([...files.keys(), ...stored.filter(isEdited).map(({ name }) => name)]);
  return {
    data: [...ids].toSorted().map((id) => {
      const row = rows.get(id);
      const value = live.get(id) ?? valueIn(catalog.kind, row?.draft?.text, id);
      return itemOf({ kind: kindName, id, row, file: files.get(id), value }, nameOf);
    }),
    refused: inventory.refused,
    deleted: stored
      .filter(({ name, latest }) => latest > 0 && !ids.has(name))
      .map(({ name, latest, revision, changedBy, changedAt }) => ({
        id: name,
        number: latest,
        revision,
        changed: stampOf(nameOf, changedBy, changedAt),
      })),
  };
}

export async function getDefinition(
  core: Core,
  actor: Actor,
  kindName: KindName,
  id: string,
): Promise<DefinitionView> {
  const { kind } = catalogOf(core, kindName);
  const key = { tenantId: actor.tenantId, kind: kindName, name: id };
  const [row, file] = await Promise.all([findRow(core.db, key), findFile(core, key)]);
  const text = await liveText(core.db, row, file);
  const draft = row?.draft;
  const latest = draft?.text ?? text;
  if (latest === null) throw notFound(`That ${kindName}`);
  const editors = [row?.changedBy, draft?.by].filter((userId) => userId !== undefined);
  const [nameOf, { problems }] = await Promise.all([
    lookUpNames(core.db, actor.tenantId, editors),
    validate(core, actor, kind, { text: latest, id }),
  ]);
  const value = valueIn(kind, text ?? latest, id);
  const item = itemOf({ kind: kindName, id, row, file, value }, nameOf);
  return {
    ...item,
    text,
    draft: draft
      ? {
          text: draft.text,
          saved: stampOf(nameOf, draft.by, draft.at),
          stale: draft.base !== item.version,
        }
      : null,
    problems,
  };
}

function valueIn(kind: Kind, text: string | undefined, id: string): Versioned | undefined {
  const parsed = parseText(kind, text ?? '', id);
  return isRefused(parsed) ? undefined : parsed.value;
}

interface Found {
  kind: KindName;
  id: string;
  row: DefinitionRow | undefined;
  file: FileEntry | undefined;
  value: Versioned | undefined;
}

function itemOf({ kind, id, row, file, value }: Found, nameOf: NameOf): DefinitionItem {
  const isPublished = Boolean(row?.published);
  return {
    kind,
    id,
    name: value?.name ?? id,
    description: value?.description ?? '',
    color: value?.color ?? null,
    revision: row?.revision ?? 0,
    version: liveVersion(row, file),
    source: isPublished ? 'database' : (file?.source ?? null),
    disabled: row?.disabled ?? false,
    file: file
      ? {
          source: file.source,
          path: file.file,
          changed: isPublished && row?.fileVersion !== file.value.version,
        }
      : null,
    has_draft: Boolean(row?.draft),
    changed: row ? stampOf(nameOf, row.changedBy, row.changedAt) : null,
  };
}
