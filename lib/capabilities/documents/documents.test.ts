import { execFileSync } from 'node:child_process';
import ExcelJS from 'exceljs';
import { strFromU8, unzipSync } from 'fflate';
import sharp from 'sharp';
import { extractImages, extractLinks, extractText, getDocumentProxy } from 'unpdf';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type ObedientApp, startObedientApp } from '@/test/obedient-app';
import { tempFolder } from '@/test/temp-folder';
import { figureOf } from './render/figures.mjs';

let docket: ObedientApp;
beforeAll(async () => {
  docket = await startObedientApp();
});
afterAll(() => docket.stop());

/** Writes the files and makes the documents, in one turn. */
async function generate(inputs: object[], files: Record<string, string> = {}, fields = {}) {
  const writes = Object.entries(files).map(([path, content]) => ({
    name: 'file_write',
    input: { path, content },
  }));
  const calls = inputs.map((input) => ({ name: 'generate_document', input }));
  const turn = await docket.turn([...writes, ...calls], fields);
  return turn.tool_calls.slice(writes.length);
}

async function bytesOf(call) {
  expect(call).toMatchObject({ status: 'ok' });
  const response = await docket.app.request('GET', call.output.artifact.url);
  return new Uint8Array(await response.arrayBuffer());
}

async function uploadImage(name: string, format: 'png' | 'jpeg') {
  const create = { width: 40, height: 20, channels: 3, background: 'teal' } as const;
  const body = new FormData();
  body.set('file', new File([await sharp({ create }).toFormat(format).toBuffer()], name));
  return (await docket.app.ok('POST', '/v1/files', { body })).id;
}

const svg = (inside: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100">${inside}</svg>`;

const markdown = `# Отчёт & Αναφορά

Stays text: #panic("x") $5 and $10 @ref <script>alert(1)</script>. A [link](https://example.com/a?b=1&c=2), [no link](javascript:alert(1)) and a note.[^n]

3. third
   - [x] nested

> quoted

\`\`\`python
print("#eval")
\`\`\`

| Region | Total |
| --- | --- |
| North | 1,200.50 |

שלום עולם Docket

![Sales](chart.svg) ![Dot](<../a dot.png>) ![Photo](/workspace/photo.jpg) 

![Elsewhere](https://example.com/pixel.png)

[^n]: The ledger.
`;

describe('a report', () => {
  let calls;
  beforeAll(async () => {
    const file_ids = [
      await uploadImage('a dot.png', 'png'),
      await uploadImage('photo.jpg', 'jpeg'),
    ];
    calls = await generate(
      ['pdf', 'docx', 'html'].map((format) => ({ format, path: 'out/report.md' })),
      { 'out/report.md': markdown, 'out/chart.svg': svg('<text x="10" y="50">Bar label</text>') },
      { file_ids, session_id: 'report' },
    );
  });

  test('is an artifact, and lands in the workspace', async () => {
    expect(calls[0].output).toMatchObject({
      artifact: { name: 'report.pdf', media_type: 'application/pdf' },
      path: 'report.pdf',
      pages: 1,
      warnings: [expect.stringContaining('outside the workspace are not fetched')],
    });
    const { output } = await docket.use('glob', { pattern: 'report.*' }, { session_id: 'report' });
    expect(output.files.map(({ path }) => path)).toEqual([
      'report.docx',
      'report.html',
      'report.pdf',
    ]);
  });

  test("as a PDF shows Typst's syntax as text, with its links and images", async () => {
    const pdf = await getDocumentProxy(await bytesOf(calls[0]));
    const { text } = await extractText(pdf, { mergePages: true });
    const expected = [
      'Отчёт & Αναφορά',
      '#panic("x") $5 and $10 @ref',
      '3. third',
      'nested',
      'quoted',
    ];
    for (const part of [
      ...expected,
      'print("#eval")',
      'North 1,200.50',
      'Bar label',
      'The ledger.',
    ]) {
      expect(text).toContain(part);
    }
    const { links } = await extractLinks(pdf);
    expect([...new Set(links.flat())]).toEqual([
      'https://example.com/a?b=1&c=2',
      'https://example.com/pixel.png',
    ]);
    expect(await extractImages(pdf, 1)).toMatchObject([{ width: 40 }, { width: 40 }]);
  });

  test('as a DOCX has real headings, lists, tables, pictures and directions', async () => {
    const parts = unzipSync(await bytesOf(calls[1]));
    const xml = (name: string) => strFromU8(parts[`word/${name}`]!);
    const body = xml('document.xml');
    expect(body).toMatch(/"Heading1".*?Отчёт &amp; Αναφορά.*<w:numPr>.*<w:tblHeader\/>/);
    expect(body).toMatch(/<w:bidi\/>.*?<w:rtl\/><\/w:rPr><w:t [^>]*>שלום עולם </);
    expect(xml('numbering.xml')).toContain('<w:start w:val="3"/>');
    expect(xml('_rels/document.xml.rels')).not.toContain('javascript');
    const media = Object.keys(parts).flatMap(
      (name) => /^word\/media\/.+\.(\w+)$/.exec(name)?.[1] ?? [],
    );
    expect(media.toSorted()).toEqual(['jpg', 'png', 'png']);
  });

  test('as HTML runs nothing and loads nothing', async () => {
    const html = strFromU8(await bytesOf(calls[2]));
    expect(html).toContain('<ol dir="ltr" start="3">');
    expect(html).toContain('<p dir="rtl">שלום');
    expect(html).not.toMatch(/<script|javascript:|<svg/);
    expect(html.match(/(?<=src=")[^;"]*/g)).toEqual([
      'data:image/svg+xml',
      'data:image/png',
      'data:image/jpeg',
    ]);
  });
});

test('a PDF warns of just those characters that no installed font has', async () => {
  // Typst's own fonts have none of these, so fontconfig says which this machine can draw.
  const letters = Array.from('漢あ한بשก\u{10FFFD}');
  const isInstalled = (letter: string) =>
    execFileSync('fc-list', [`:charset=${letter.codePointAt(0)!.toString(16)}`]).length > 0;
  const [call] = await generate([{ format: 'pdf', markdown: `Ж Ω é ${letters.join(' ')}` }]);
  const warnings = call.output.warnings.join('\n');
  expect(new Set(warnings.match(/\S(?= \(U\+)/gu))).toEqual(
    new Set(letters.filter((letter) => !isInstalled(letter))),
  );
  expect(warnings).toMatch(/U\+10FFFD.*fonts-noto-core/);
});

test("an SVG cannot bring one of the server's files into a document", async () => {
  const canary = `${tempFolder()}/canary.png`;
  await sharp({ create: { width: 9, height: 9, channels: 3, background: 'red' } }).toFile(canary);
  const images = [canary, `file://${canary}`, `../../../../../../../..${canary}`].map(
    (href) => `<image href="${href}" width="300" height="100"/>`,
  );
  const [pdf, docx] = await generate(
    [
      { format: 'pdf', markdown: '![](up.svg)' },
      { format: 'docx', markdown: '![](all.svg)' },
    ],
    { 'up.svg': svg(images[2]!), 'all.svg': svg(images.join('')) },
  );
  expect(pdf).toMatchObject({ status: 'error', output: expect.stringContaining('linked image') });
  const [, drawn] = Object.entries(unzipSync(await bytesOf(docx))).find(([name]) =>
    name.endsWith('.png'),
  )!;
  expect((await sharp(drawn).stats()).channels[0]?.max).toBe(0);
});

describe('tables', () => {
  const sheet = {
    name: 'Q1/Q2: "sales" [draft] with a very long name',
    columns: ['=Name', '金額', 'Day'],
    rows: [
      ['=SUM(B2:B3)', -5, '2026-03-14'],
      ['@cmd\n=1', '007', '2026-02-30'],
      ['a;=1', '-5', true],
    ],
  };

  async function sheetsOf(call) {
    const book = await new ExcelJS.Workbook().xlsx.load(await bytesOf(call));
    return book.worksheets;
  }

  test('keep their types in XLSX, and a cell that starts with = stays text', async () => {
    const [call] = await generate([{ format: 'xlsx', sheets: [sheet, sheet] }]);
    const [first, second] = await sheetsOf(call);
    expect([first?.name, second?.name]).toEqual([
      'Q1 Q2 "sales" draft with a very',
      'Q1 Q2 "sales" draft with a ve 2',
    ]);
    expect(
      first
        ?.getSheetValues()
        .slice(1)
        .map((row) => (row as unknown[]).slice(1)),
    ).toEqual([sheet.columns, ['=SUM(B2:B3)', -5, new Date('2026-03-14')], ...sheet.rows.slice(1)]);
    expect(first?.getCell('A2')).toMatchObject({ type: ExcelJS.ValueType.String, numFmt: '@' });
  });

  test('cannot start a formula in CSV', async () => {
    const [call] = await generate([{ format: 'csv', filename: 'sales.csv', sheets: [sheet] }]);
    expect(call.output.path).toBe('sales.csv');
    expect(Buffer.from(await bytesOf(call)).toString()).toBe(
      `\ufeff"'=Name",金額,Day\r\n"'=SUM(B2:B3)",-5,2026-03-14\r\n"'@cmd\n=1",007,2026-02-30\r\n"a;=1",-5,true\r\n`,
    );
  });

  test('from a text file get numbers, except in a column of codes', async () => {
    const files = { 'orders.tsv': 'zip\ttotal\n01067\t$1,200.50\n10115\tn/a\n' };
    const [call] = await generate([{ format: 'xlsx', path: 'orders.tsv' }], files);
    const [orders] = await sheetsOf(call);
    expect(['A2', 'A3', 'B2', 'B3'].map((at) => orders?.getCell(at).value)).toEqual([
      '01067',
      '10115',
      1200.5,
      'n/a',
    ]);
  });

  test.for([
    ['12', { value: 12, format: undefined }],
    ['-$1,200.50', { value: -1200.5, format: '"$"#,##0.00' }],
    ['14.1%', { value: 0.141, format: '0.0%' }],
    ['1,5', undefined],
    ['4111111111111111', undefined],
  ] as const)('read %s as it was written', ([text, figure]) => {
    expect(figureOf(text)).toEqual(figure);
  });
});

test('bad input is refused with its cause', async () => {
  const table = { columns: ['a'], rows: [['1']] };
  const cases: [object, RegExp][] = [
    [{ format: 'pdf' }, /exactly one of markdown, path and sheets/],
    [{ format: 'pdf', markdown: '![](missing.png)' }, /no file "missing.png". It holds "fake.png"/],
    [{ format: 'html', markdown: '![](../outside.png)' }, /outside the workspace/],
    [{ format: 'html', markdown: '![](fake.png)' }, /"fake.png" is not a whole PNG/],
    [{ format: 'html', markdown: `${'>'.repeat(50)} deep` }, /nested too deeply/],
    [{ format: 'csv', markdown: 'Only words' }, /has no table/],
    [{ format: 'csv', sheets: [table, table] }, /holds one table, and there are 2/],
    [{ format: 'csv', sheets: [{ ...table, rows: [[1, 2]] }] }, /Row 1 of table 1 has 2 cells/],
  ];
  const calls = await generate(
    cases.map(([input]) => input),
    { 'fake.png': 'not an image' },
  );
  expect(calls).toMatchObject(
    cases.map(([, cause]) => ({ status: 'error', output: expect.stringMatching(cause) })),
  );
});
