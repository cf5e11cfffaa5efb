import { notFound } from '@/lib/platform/errors';
import type { Core } from '../core';
import type { Catalog } from './catalog';
import { mustLoad, parseText } from './check';
import type { Versioned } from './kind';
import { findRow } from './rows';

/** What the playground runs: the saved draft, or with none, what is in force or disabled. */
export async function loadDraft<Value extends Versioned>(
  { db }: Core,
  catalog: Catalog<Value>,
  tenantId: string,
  name: string,
): Promise<Value> {
  const { kind } = catalog;
  const row = await findRow(db, { tenantId, kind: kind.name, name });
  if (row?.draft) {
    const { value } = mustLoad(parseText(kind, row.draft.text, name), 'The draft');
    return { ...value, version: `draft-${value.version.slice(0, 6)}` };
  }
  const entry = (await catalog.inventory(tenantId)).entries.find(({ id }) => id === name);
  if (!entry) throw notFound(`That ${kind.name}`);
  return entry.value;
}
