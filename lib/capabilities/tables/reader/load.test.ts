import ExcelJS from 'exceljs';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { Problem } from '@/lib/platform/sql/serve-job.mjs';
import { cleanSales, messySales } from '@/test/sample-tables';
import { splitRows } from './delimited.mjs';
import { loadTables } from './load.mjs';
import type { ReadAs } from './sheet.mjs';

async function read(content: string | Uint8Array, readAs: ReadAs = {}) {
  const [sheet] = await loadTables(Buffer.from(content), ':memory:', { '': readAs });
  const { columns, preview, guesses } = sheet!;
  return {
    names: columns.map(({ name }) => name),
    types: columns.map(({ type }) => type),
    rows: preview.map((row) => columns.map(({ name }) => row[name])),
    notes: guesses.join('\n'),
  };
}

async function column(cells: string[], readAs?: ReadAs, name = 'value') {
  const table = await read(
    Papa.unparse([['key', name], ...cells.map((cell, row) => [row, cell])]),
    readAs,
  );
  return { type: table.types[1], values: table.rows.map((row) => row[1]), notes: table.notes };
}

const { notes: cleanNotes, ...clean } = await read(cleanSales);

test('a clean file is typed, keeps its leading zeros, and needs no guess', () => {
  expect(clean.types).toEqual(['text', 'text', 'date', 'integer', 'number']);
  expect(clean.rows[0]).toEqual(['0041', 'Köln', '2024-01-02', 3, 1234.56]);
  expect(cleanNotes).toBe('');
});

test.each<[string, string | Buffer]>([
  ['a German report', messySales],
  ['UTF-16 with tabs', Buffer.from(`\ufeff${cleanSales.replaceAll(',', '\t')}`, 'utf16le')],
  ['bars and old Mac line ends', cleanSales.replaceAll(',', '|').replaceAll('\n', '\r')],
  ["Excel's separator hint", `sep=^\n${cleanSales.replaceAll(',', '^')}`],
  ['quotes after spaces', cleanSales.replaceAll(/[^,\n]+/g, ' "$&" ')],
  ['an empty first column', cleanSales.replaceAll(/^(?=.)/gm, ',')],
  ['details of the export', `Report,Sales\nBy,Ann\nRows,5\n\n${cleanSales}`],
  ['group names', `About,,When,Figures,\n${cleanSales}`],
  ['a row of units', cleanSales.replace('\n', '\n,,,pcs,EUR\n')],
  ['a repeated header', cleanSales.replace('0043', 'Order,Region,Date,Units,Revenue\n0043')],
  ['a subtotal', cleanSales.replace('0043', 'Q1 total,,,1203,1334.06\n0043')],
  ['a total with no label', `${cleanSales},,,1227,9283.91\n`],
  ['guarded ids', cleanSales.replaceAll(/^\d+/gm, '="$&"')],
  ['accents as separate marks', cleanSales.normalize('NFD')],
])('%s gives the same table as the clean file', async (_, content) => {
  expect(await read(content)).toMatchObject(clean);
});

test('all that was guessed or left out is said', async () => {
  const { notes } = await read(messySales);
  expect(notes).toContain('read as windows-1252');
  expect(notes).toContain('above the table: row 1 (“Umsätze 2024”), row 2');
  expect(notes).toContain('total of other rows: row 11 (“Summe”)');
  expect(notes).toContain('below the table: row 13');
  expect(notes).toContain(
    '02.01.2024 was read day first, as 2024-01-02. It could also mean 2024-02-01',
  );
  expect(notes).toContain('1.200 was read as 1200');
  expect((await column(['Dev', 'Ops', 'DEV.'])).notes).toContain('“Dev”, “DEV.” were kept apart');
});

test.each<[string[], string, unknown[]]>([
  [['$1,234.50', '($20)', '-$3', '$ -'], 'number', [1234.5, -20, -3, null]],
  [['1 234,5', '12,5-', '−3', "1'000"], 'number', [1234.5, -12.5, -3, 1000]],
  [['7%', '12.5 %'], 'number', [0.07, 0.125]],
  [['12,34,567', '１２', '1e3', '4.0', 'n/a'], 'integer', [1234567, 12, 1000, 4, null]],
  [
    ['31/01/2024', '01/02/24', '3 März 2024', 'Apr 4th, 2024', '2024年5月6日'],
    'date',
    ['2024-01-31', '2024-02-01', '2024-03-03', '2024-04-04', '2024-05-06'],
  ],
  [
    ['1/31/2024 12:05 AM', '2024-02-01'],
    'datetime',
    ['2024-01-31T00:05:00', '2024-02-01T00:00:00'],
  ],
  [['2024-01-01T00:30:00+02:00'], 'datetime', ['2023-12-31T22:30:00Z']],
  [['TRUE', 'false'], 'boolean', [true, false]],
  [['1', '2', '3', 'C4'], 'text', ['1', '2', '3', 'C4']],
  [['9007199254740993', '1'], 'text', ['9007199254740993', '1']],
  [['1.2.10', '1.2.11'], 'text', ['1.2.10', '1.2.11']],
  [['5M', '7M'], 'text', ['5M', '7M']],
  [['NA', 'DE'], 'text', ['NA', 'DE']],
  [['$5', '€7'], 'text', ['$5', '€7']],
])('%j is %s', async (cells, type, values) => {
  expect(await column(cells)).toMatchObject({ type, values });
});

test('an ambiguous column follows what the user says, and one that proves its own order does not', async () => {
  expect(await column(['01/02/2024'])).toMatchObject({ values: ['2024-01-02'] });
  expect(await column(['01/02/2024'], { dates: 'day_first' })).toMatchObject({
    values: ['2024-02-01'],
    notes: '',
  });
  expect(await column(['01/02/2024', '01/13/2024'], { dates: 'day_first' })).toMatchObject({
    values: ['2024-01-02', '2024-01-13'],
    notes: '',
  });
  expect(await column(['1.234'])).toMatchObject({
    values: [1.234],
    notes: expect.stringContaining('also mean 1234'),
  });
  expect(await column(['1.234'], { decimal: 'comma' })).toMatchObject({
    values: [1234],
    notes: '',
  });
  expect(await column(['45322'], {}, 'Order date')).toMatchObject({ values: ['2024-01-31'] });
  expect(await column(['1.10'], { text_columns: ['Value'] })).toMatchObject({ values: ['1.10'] });
  expect((await read(messySales, { keep_all_rows: true })).rows).toHaveLength(7);
  expect((await read('a,b\nc,d\ne,f', { header_row: 2 })).names).toEqual(['c', 'd']);
  expect((await read('a,b\nc,d', { header_row: 0 })).rows).toHaveLength(2);
});

test("a column's type rests on its last row too, and a value that is lost is named", async () => {
  const numbers = Array.from({ length: 3000 }, (_, index) => String(index));
  expect((await column([...numbers, '0.5'])).type).toBe('number');
  expect((await column([...numbers, '007'])).type).toBe('text');
  expect((await column([...numbers, 'about 5'])).notes).toContain('“about 5” in row 3002');
});

test.each<[string, string[], number]>([
  [',a,A,,a_2\n0,1,2,3,4\n1,1,2,3,4', ['column_1', 'a', 'A_3', 'column_4', 'a_2'], 2],
  ['Country,2022,2023\nChile,1.5,2.5\nPeru,3.5,4.5', ['Country', '2022', '2023'], 2],
  ['Country,2023\nChile,1.5\nPeru,3.5', ['Country', '2023'], 2],
  [
    'Region,Q1,,Q2,\n,Net,Tax,Net,Tax\nN,1,2,3,4\nS,5,6,7,8',
    ['Region', 'Q1 Net', 'Q1 Tax', 'Q2 Net', 'Q2 Tax'],
    2,
  ],
  ['Ann,3,1.5\nBob,4,2.5\nCy,5,3.5', ['column_1', 'column_2', 'column_3'], 3],
  ['Staff\n\nname,team\nAnn,Ops\n\nBob,Dev\nCy,', ['name', 'team'], 3],
  ['name,score\nAnn,absent\nBob,4\nCy,5\nDi,6', ['name', 'score'], 4],
  ['name,score\nAnn,3\n\nBob,absent\nCy,5\nDi,6', ['name', 'score'], 4],
  ['firm,land,sales\nShell,UK,5\nBP,UK,5\nTotal,France,10', ['firm', 'land', 'sales'], 3],
  ['item,size\n"5" nail,3\nbolt,4\n"open,5', ['item', 'size'], 3],
  [',name,team\n0,Ann,Ops\n1,Bob,Dev', ['column_1', 'name', 'team'], 2],
  ['Shop,1,2,3\nA,9,4,7\nB,2,8,1', ['Shop', '1', '2', '3'], 2],
  ['area,shop,n\nN,a,1\nN,b,2\nN,Total,3\nS,c,5\nS,d,6', ['area', 'shop', 'n'], 4],
  ['amount\n1,5\n2,5', ['amount'], 2],
  ['a,b\n', ['a', 'b'], 0],
  ['__proto__,"x"");--"\n1,2', ['__proto__', 'x");--'], 1],
])('%j has the columns %j', async (content, names, count) => {
  const table = await read(content);
  expect([table.names, table.rows.length]).toEqual([names, count]);
});

test('a workbook gives each sheet, with dates, formulas, merged cells and padded ids', async () => {
  const book = new ExcelJS.Workbook();
  book.addWorksheet('Old', { state: 'hidden' }).addRows([['x'], [1]]);
  book.addWorksheet('Blank');
  const sales = book.addWorksheet('Sales');
  sales.addRows([['Sales 2024'], [], clean.names]);
  sales.mergeCells('A1:E1');
  for (const [order, region, date, units, revenue] of clean.rows) {
    const text = {
      richText: [{ text: String(region).slice(0, 2) }, { text: String(region).slice(2) }],
    };
    const row = sales.addRow([
      Number(order),
      text,
      new Date(String(date)),
      units,
      { formula: 'Z1', result: revenue },
    ]);
    row.getCell(1).numFmt = '0000';
    row.getCell(5).numFmt = '#,##0.00 "days";[Red]-0';
  }
  sales.addRow(['Total', null, null, null, { formula: 'SUM(E4:E8)', result: 9283.91 }]);
  const teams = book.addWorksheet('Teams');
  teams.addRows([
    ['Team', 'Size', 'On'],
    ['A & B', 1, true],
    [null, { formula: '1+1' }, false],
  ]);
  teams.mergeCells('A2:A3');

  for (const date1904 of [false, true]) {
    book.properties.date1904 = date1904;
    const bytes = Buffer.from(await book.xlsx.writeBuffer());
    expect(await read(bytes)).toMatchObject(clean);
    const sheets = await loadTables(bytes, ':memory:', {});
    expect(sheets.map(({ sheet }) => sheet)).toEqual(['Sales', 'Teams', 'Old']);
    expect(sheets[1]?.preview[1]).toEqual({ Team: 'A & B', Size: null, On: false });
    expect(sheets[1]?.guesses.join()).toMatch(/no saved result.*merged/);
  }
});

test.each<[string | Uint8Array, string]>([
  [' \n,,\n', 'It is empty'],
  ['<!DOCTYPE html><p>Sign in', 'web page'],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old XLS'],
  [zipSync({ 'a.txt': Buffer.from('a') }), 'no Excel workbook'],
  ['PK\x03\x04 cut short', 'damaged'],
  [`${'a,'.repeat(1001)}\n${'1,'.repeat(1001)}`, 'over 1000 columns'],
])('what is no table is refused with the cause (%#)', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test('whatever Papa Parse writes is split into the same cells', async () => {
  const cell = fc.string({ unit: fc.constantFrom('a', 'é', ',', ';', '"', '\n', ' ', '\t') });
  const rows = fc.array(fc.array(cell, { minLength: 3, maxLength: 3 }), { maxLength: 5 });
  const written = fc.property(rows, fc.constantFrom(',', ';', '\t'), (given, delimiter) => {
    const found = [...splitRows(Papa.unparse(given, { delimiter }), delimiter)];
    const expected = given
      .map((row) => row.map((text) => text.trim()))
      .filter((row) => row.join(''));
    expect(found.map(({ cells }) => cells)).toEqual(expected);
  });
  await fc.assert(written, { seed: 5, numRuns: 300 });
});

test('any text gives a table or a refusal', async () => {
  const pieces = [
    'a',
    'A',
    '1',
    '1,5',
    '1e999',
    '01/02/2024',
    'Total',
    '€',
    ',',
    ',',
    ';',
    '"',
    '\n',
    '\n',
    '\ud83d',
  ];
  const anyText = fc.asyncProperty(
    fc.array(fc.constantFrom(...pieces), { size: 'medium' }),
    async (parts) => {
      await read(parts.join('')).catch((error) => expect(error).toBeInstanceOf(Problem));
    },
  );
  await fc.assert(anyText, { seed: 5, numRuns: 300 });
});
