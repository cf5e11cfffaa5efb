import { inArray, sql } from 'drizzle-orm';
import type { Db, Tx } from '../db/database';
import { installation } from './schema';
import { createRekeyer, createVault } from './vault';

export function checkOf(secret: string): string {
  return createVault(secret).derive('check');
}

/**
 * Encrypts under `secret` all that is under `previous`, in one transaction. It can be repeated, which
 * picks up what a process that still had the old secret wrote meanwhile.
 */
export function rotateSecret(db: Db, previous: string, secret: string): Promise<void> {
  return db.transaction(async (tx) => {
    // The row's lock makes replicas that start together take turns.
    const known = await tx
      .update(installation)
      .set({ secretCheck: checkOf(secret) })
      .where(inArray(installation.secretCheck, [checkOf(previous), checkOf(secret)]))
      .returning();
    if (known.length === 0) return;
    const columns = await tx.execute<{ table_name: string; column_name: string }>(sql`
      select table_name, column_name from information_schema.columns
      where table_schema = current_schema() and starts_with(column_name, 'encrypted')`);
    const rekey = createRekeyer(previous, secret);
    for (const { table_name, column_name } of columns) {
      await rekeyColumn(tx, table_name, column_name, rekey);
    }
  });
}

async function rekeyColumn(
  tx: Tx,
  tableName: string,
  columnName: string,
  rekey: (stored: string) => string | null,
): Promise<void> {
  const [table, column] = [sql.identifier(tableName), sql.identifier(columnName)];
  const rows = await tx.execute<{ stored: string }>(
    sql`select ${column} as stored from ${table} where ${column} is not null for update`,
  );
  const changes = rows.flatMap(({ stored }) => {
    const fresh = rekey(stored);
    return fresh === null ? [] : { stored, fresh };
  });
  await tx.execute(sql`
    update ${table} set ${column} = change.fresh
    from json_to_recordset(${JSON.stringify(changes)}::text::json) as change(stored text, fresh text)
    where ${table}.${column} = change.stored`);
}
