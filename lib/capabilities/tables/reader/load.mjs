import { DatabaseSync } from 'node:sqlite';
import { Problem } from '../../../platform/sql/serve-job.mjs';
import { quoteName } from '../../../platform/sql/sqlite.mjs';
import { planColumns } from './columns.mjs';
import { isMissing } from './evidence.mjs';
import { findHeader } from './header.mjs';
import { listSome, quote } from './sheet.mjs';
import { Survey } from './survey.mjs';

/** @typedef {import('./sheet.mjs').RawSheet} RawSheet */
/** @typedef {import('./sheet.mjs').ReadAs} ReadAs */
/** @typedef {Record<string, ReadAs>} Overrides By sheet, with '' for the first or only one. */
/** @typedef {Omit<import('../table').Sheet, 'name'>} LoadedSheet Stored as `t0`, `t1` and so on. */

const previewRows = 10;
const previewLength = 200;
const maxGuesses = 20;
const storage = {
  integer: 'integer',
  boolean: 'integer',
  number: 'real',
  date: 'text',
  datetime: 'text',
  text: 'text',
};

/**
 * Reads a CSV, TSV or XLSX file, whatever its name says, into a new SQLite database.
 * @param {Buffer} bytes
 * @param {string} target
 * @param {Overrides} overrides
 * @returns {Promise<LoadedSheet[]>}
 */
export async function loadTables(bytes, target, overrides) {
  const given = new Map(Object.entries(overrides));
  const sheets = await openSheets(bytes, given.get('') ?? {});
  using db = new DatabaseSync(target);
  db.exec('pragma journal_mode = off; pragma synchronous = off; begin');
  /** @type {LoadedSheet[]} */
  const loaded = [];
  for (const sheet of sheets) {
    const readAs = given.get(loaded.length === 0 ? '' : (sheet.name ?? '')) ?? {};
    const table = loadSheet(db, `t${loaded.length}`, sheet, readAs);
    if (table) loaded.push(table);
  }
  if (loaded.length === 0) throw new Problem('It is empty.');
  db.exec('commit');
  return loaded;
}

/**
 * @param {Buffer} bytes
 * @param {ReadAs} readAs
 * @returns {Promise<RawSheet[]>}
 */
async function openSheets(bytes, readAs) {
  const start = bytes.toString('latin1', 0, 64);
  if (start.startsWith('PK\x03\x04')) return (await import('./workbook.mjs')).readWorkbook(bytes);
  if (start.startsWith('\xd0\xcf\x11\xe0')) {
    throw new Problem(
      bytes.includes('EncryptedPackage', 0, 'utf16le')
        ? 'It needs a password. Save a copy that has none.'
        : 'It is in the old XLS format. Save it as XLSX or CSV.',
    );
  }
  if (/^\W*(%PDF-|<(!doctype|html|\?xml|table)\b)/i.test(start)) {
    throw new Problem('It is a web page or a document, not a table. Save it as CSV or XLSX.');
  }
  return [(await import('./delimited.mjs')).readDelimited(bytes, readAs)];
}

/**
 * Two passes, so that a column's type rests on all of its rows and no row is kept in memory.
 * @param {DatabaseSync} db
 * @param {string} table
 * @param {RawSheet} sheet
 * @param {ReadAs} readAs
 * @returns {LoadedSheet | undefined}
 */
function loadSheet(db, table, sheet, readAs) {
  const header = findHeader(sheet, readAs.header_row);
  const survey = new Survey(sheet.rows(), header, readAs.keep_all_rows ?? false);
  const plans = planColumns(survey.columns, header, readAs, sheet.isContinental ?? false);
  if (plans.length === 0) return undefined;
  const columns = plans.map(({ column }) => column);
  const unknown = readAs.text_columns?.find((given) =>
    columns.every(({ name }) => name.toLowerCase() !== given.toLowerCase()),
  );
  if (unknown) throw new Problem(`It has no column named ${quote(unknown)}.`);
  const definitions = columns.map(({ name, type }) => `${quoteName(name)} ${storage[type]}`);
  db.exec(`create table ${table} (${definitions.join()})`);
  const insert = db.prepare(`insert into ${table} values (${columns.map(() => '?').join()})`);

  const fields = plans.map((plan) => ({
    ...plan,
    lost: 0,
    examples: /** @type {string[]} */ ([]),
  }));
  const preview = [];
  let count = 0;
  for (const { number, cells } of sheet.rows()) {
    if (number <= header.lastRow || survey.skipped.has(number)) continue;
    const values = fields.map((field) => {
      const cell = cells[field.index] ?? '';
      const value = cell === '' ? null : field.convert(cell);
      if (value === undefined && !isMissing(cell) && (field.lost += 1) <= 3) {
        field.examples.push(`${quote(cell)} in row ${number}`);
      }
      return value ?? null;
    });
    insert.run(...values);
    if ((count += 1) <= previewRows) preview.push(toPreview(columns, values));
  }

  const losses = fields
    .filter(({ lost }) => lost > 0)
    .map(
      ({ column, lost, examples }) =>
        `In ${quote(column.name)}, what is no ${column.type.replace('integer', 'number')} was left empty: ${listSome(examples, lost)}.`,
    );
  const guesses = [sheet, header, survey, { guesses: losses }, ...plans].flatMap(
    (part) => part.guesses,
  );
  const rest = guesses.splice(maxGuesses);
  if (rest.length > 0) guesses.push(`And ${rest.length} more such notes on later columns.`);
  return { sheet: sheet.name, columns, row_count: count, preview, guesses };
}

/**
 * @param {import('../table').Column[]} columns
 * @param {(string | number | null)[]} values
 * @returns {LoadedSheet['preview'][number]}
 */
function toPreview(columns, values) {
  return Object.fromEntries(
    columns.map(({ name, type, unit }, index) => {
      const value = values[index] ?? null;
      if (typeof value === 'number' && type === 'boolean') return [name, value === 1];
      if (typeof value !== 'string') return [name, value];
      if (type === 'datetime') return [name, value.replace(' ', 'T') + (unit === 'UTC' ? 'Z' : '')];
      const isLong = value.length > previewLength;
      return [name, isLong ? `${value.slice(0, previewLength).toWellFormed()}…` : value];
    }),
  );
}
