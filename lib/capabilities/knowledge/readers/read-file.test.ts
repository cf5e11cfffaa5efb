import { randomBytes } from 'node:crypto';
import * as fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { docxOf, pdfOf } from '@/test/sample-files';
import { readInWorker } from '../read-in-worker';
import { readFile } from './read-file.mjs';

async function read(name: string, content: string | Uint8Array) {
  const outcome = await readFile(Buffer.from(content), name, () => undefined);
  if ('failure' in outcome) return { ...outcome.failure, sections: [], warnings: [], text: '' };
  return { ...outcome.reading, text: outcome.reading.sections.map(({ text }) => text).join('\n') };
}

describe('a PDF', () => {
  test('keeps its page numbers, and joins a word that a line break split', async () => {
    const pdf = pdfOf([
      'Reisekosten für München\nwerden er-\nstattet.',
      '経費は月末までに申請する',
    ]);
    expect(await read('a.PDF', pdf)).toMatchObject({
      pages: 2,
      warnings: [],
      sections: [
        { page: 1, text: 'Reisekosten für München\nwerden erstattet.' },
        { page: 2, text: '経費は月末までに申請する' },
      ],
    });
  });

  test("takes a scanner's stamp for no text, and a short page with no picture for text", async () => {
    const stamped = { scan: true, stamp: 'Made by PocketScan' } as const;
    const partly = await read('a.pdf', pdfOf(['Notes', stamped, 'Notes', stamped]));
    expect(partly.sections.map(({ page }) => page)).toEqual([1, 3]);
    expect(partly.warnings).toEqual([expect.stringContaining('no text on pages 2, 4.')]);
    const alone = pdfOf([{ scan: true, stamp: 'Scanned with PocketScan' }]);
    expect(await read('a.pdf', alone)).toMatchObject({ code: 'no_text' });
  });

  test('says which pages have no text, and fails if none has', async () => {
    const scan = { scan: true } as const;
    const partly = await read('a.pdf', pdfOf(['Cover', scan, scan, '4', 'Index', scan]));
    expect(partly.sections.map(({ page }) => page)).toEqual([1, 5]);
    expect(partly.warnings).toEqual([expect.stringContaining('no text on pages 2–4, 6.')]);
    expect(await read('a.pdf', pdfOf([scan, scan]))).toMatchObject({
      code: 'no_text',
      message: expect.stringContaining('pages 1–2'),
    });
  });
});

test('a DOCX keeps its headings and table rows', async () => {
  const table = [
    ['City', 'Limit'],
    ['Zürich', '220'],
  ];
  const { text } = await read('a.docx', docxOf(['# Hotels', 'R&amp;D pays.', table]));
  expect(text).toBe('# Hotels\n\nR&D pays.\n\nCity | Limit\nZürich | 220');
});

test('HTML gives what a reader sees, in the encoding that it declares', async () => {
  const html = `<meta charset="koi8-r"><style>p{}</style><script>go()</script><nav>Menu</nav>
    <h2>Отпуск</h2><p>One <b>bo</b>ld&nbsp;word<br>&lt;next&gt;<p hidden>No<p style="color:red; DISPLAY : none">Nor this
    <ul><li><p>A</p><li>B</ul><pre>x\n  y</pre>`;
  expect(await read('a.html', iconv.encode(html, 'koi8-r'))).toMatchObject({
    text: '## Отпуск\n\nOne bold word\n<next>\n\n- A\n\n- B\n\nx\n  y',
    warnings: [],
  });
});

describe('text', () => {
  const german = 'Die Größe der Büros ändert sich.\nCafé im Süden.';

  test.for([
    ['utf-8', true],
    ['utf-16le', true],
    ['utf-16be', true],
    ['utf-16le', false],
    ['utf-32le', true],
  ] as const)('reads the same as %s (mark: %s)', async ([encoding, addBOM]) => {
    const bytes = iconv.encode(german.replace('\n', '\r\n'), encoding, { addBOM });
    expect(await read('a.txt', bytes)).toMatchObject({ text: german, warnings: [] });
  });

  test.for([
    ['windows-1252', '“Café” costs 3 €'],
    ['windows-1252', german],
    ['macintosh', german],
    ['cp850', german],
    ['Shift_JIS', '経費は月末までに申請してください。領収書が必要です。'],
    ['Shift_JIS', `名前,都市,金額${'\n山田,東京,100\n佐藤,大阪,200\n高橋,札幌,400'.repeat(50)}`],
    ['windows-1250', 'Imię;Miasto;Kwota\nŁukasz;Łódź;100\nPaweł;Kraków;200\nMałgorzata;Gdańsk;300'],
    ['windows-1251', 'Имя;Сумма\nИван;10\nПётр;20'],
    ['GB18030', '员工每年可以享受十五天的带薪假期，需要提前一个星期申请。'],
    ['windows-1251', 'Каждый сотрудник имеет право на отпуск продолжительностью четыре недели.'],
  ] as const)('in %s is guessed, and the guess is shown', async ([encoding, text]) => {
    expect(await read('a.txt', iconv.encode(text, encoding))).toMatchObject({
      text,
      warnings: [expect.stringContaining(encoding)],
    });
  });

  test("loses a terminal's colour codes", async () => {
    expect((await read('build.log', '\x1b[1;32mPassed\x1b[0m')).text).toBe('Passed');
  });

  test('survives NUL and half an emoji', async () => {
    const cut = Buffer.from('Grü\0ße 😀').subarray(0, -2);
    expect(await read('a.md', cut)).toMatchObject({
      text: 'Grüße \ufffd',
      warnings: [expect.stringContaining('damaged')],
    });
    const lone = Buffer.from('\ufeffHalf \ud83d here', 'utf16le');
    expect((await read('a.md', lone)).text).toBe('Half \ufffd here');
  });
});

function bomb(): Buffer {
  const zip = docxOf([randomBytes(120_000).toString('hex')]);
  const directory = zip.indexOf('PK\x01\x02', 0, 'latin1');
  zip.writeUInt32LE(101 * 1024 * 1024, directory + 24);
  return zip;
}

const container = Buffer.from('d0cf11e0a1b11ae1', 'hex');

test.for([
  ['empty', 'a.txt', ''],
  ['empty', 'a.md', ' \r\n\t'],
  ['empty', 'a.html', '<script>app()</script>'],
  ['empty', 'a.docx', docxOf([''])],
  ['encrypted', 'a.pdf', pdfOf(['Secret'], { locked: true })],
  ['encrypted', 'a.docx', Buffer.concat([container, Buffer.from('EncryptedPackage', 'utf16le')])],
  ['corrupt', 'a.pdf', pdfOf(['Text']).subarray(0, 90)],
  ['corrupt', 'a.docx', docxOf(['Text']).subarray(0, 90)],
  ['unsupported', 'a.doc', container],
  ['unsupported', 'a.xlsx', zipSync({ 'xl/workbook.xml': strToU8('<a/>') })],
  ['unsupported', 'a.png', Buffer.from('89504e470d0a1a0a0000000d4948445200000001', 'hex')],
  ['wrong_extension', 'a.pdf', '<html>Please sign in</html>'],
  ['wrong_extension', 'a.txt', pdfOf(['Text'])],
  ['wrong_extension', 'a.docx', zipSync({ 'xl/workbook.xml': strToU8('<a/>') })],
  ['too_large', 'a.docx', bomb()],
] as const)('fails as %s: %s', async ([code, name, content]) => {
  expect(await read(name, content)).toMatchObject({ code });
});

test('any bytes give a failure, or text that the database takes', async () => {
  const names = fc.constantFrom('a.txt', 'a.html', 'a');
  const property = fc.asyncProperty(
    names,
    fc.uint8Array({ maxLength: 60 }),
    async (name, bytes) => {
      const outcome = await read(name, bytes);
      expect(outcome.text.isWellFormed() && !outcome.text.includes('\0')).toBe(true);
      expect(outcome.text === '').toBe('code' in outcome);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 200 });
});

describe('the reading thread', () => {
  const run = (bytes: Buffer, limits: { seconds?: number; megabytes?: number }) =>
    readInWorker(
      { bytes, filename: 'a.pdf' },
      {
        root: process.cwd(),
        seconds: 60,
        megabytes: 512,
        signal: new AbortController().signal,
        onProgress: () => Promise.resolve(),
        ...limits,
      },
    );

  test('is ended at its time limit', async () => {
    expect(await run(pdfOf(['Text']), { seconds: 0.001 })).toMatchObject({
      failure: { code: 'too_slow' },
    });
  });

  test('is ended when a small PDF unpacks past its memory limit', async () => {
    const pdf = pdfOf([{ stream: Buffer.alloc(150 * 1024 * 1024, ' ') }]);
    expect(await run(pdf, { megabytes: 64 })).toMatchObject({ failure: { code: 'too_large' } });
  });
});

test('a table is read as text, with a warning that it cannot be counted', async () => {
  expect(await read('sales.CSV', Buffer.from('city,sales\nOslo,3'))).toMatchObject({
    text: 'city,sales\nOslo,3',
    warnings: [expect.stringContaining('cannot count')],
  });
});
