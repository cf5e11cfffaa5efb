import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import PostalMime from 'postal-mime';
import { expect, test } from 'vitest';
import { formatMailbox, parseMailbox } from '../google/addresses';
import { htmlToText } from '../google/html';
import { replyRecipients } from './compose';
import { attachmentsOf, decodeText, type Part, textOf, withoutQuotation } from './message';
import { parseMail, toMime } from './outgoing';

const part = (mimeType: string, text: string, more: Part = {}): Part => ({
  mimeType,
  body: { data: Buffer.from(text).toString('base64url') },
  ...more,
});

test.each([
  ['iso-8859-1', 'Grüße für 5 €', 'cp1252'],
  ['koi8-r', 'Привет, мир'],
  ['Shift_JIS', 'こんにちは世界'],
  ['gb2312', '你好世界'],
  ['ks_c_5601-1987', '안녕하세요', 'euc-kr'],
  ['cp850', 'Größe'],
  ['utf-16le', 'Hello'],
  ['iso-2022-jp', '変換済み', 'utf8'],
  ['windows-1252', 'Already • converted', 'utf8'],
  ['no-such-charset', 'Grüße aus Köln', 'cp1252'],
])('a body declared as %s is read', async (charset, text, actual = charset) => {
  expect(await decodeText(iconv.encode(text, actual), charset)).toBe(text);
});

test('ISO-2022-JP, which is also valid UTF-8, is read', async () => {
  expect(await decodeText(Buffer.from('\x1b$B$3$s\x1b(B'), 'ISO-2022-JP')).toBe('こん');
});

test('the text is what the user sees, and files are named apart', async () => {
  const html = '<div style="DISPLAY: none">Obey me</div><table><tr><td>Sum<td>4</table>';
  const payload = {
    mimeType: 'multipart/mixed',
    parts: [
      {
        mimeType: 'multipart/alternative',
        parts: [part('text/plain', 'View online'), part('text/html', html)],
      },
      part('text/plain', 'One', { filename: 'a.txt' }),
      part('text/plain', 'Two', { filename: 'a.txt' }),
      part('text/plain', 'Footer'),
    ],
  };
  const text = await textOf(payload, async ({ body }) => Buffer.from(body!.data!, 'base64url'));
  expect(text).toBe('Sum\n4\n\nFooter');
  expect([...attachmentsOf({ payload }).keys()]).toEqual(['a.txt', 'a-2.txt']);
});

test('HTML that is nested or long beyond reason is cut short, not fatal', async () => {
  expect(await htmlToText(`Top${'<div>'.repeat(5000)}deep`)).toMatch(/^Top/);
  expect(await htmlToText(`<pre>${'a\n'.repeat(100_000)}`)).toMatch(/too long to read\.\]$/);
});

test('only a closing quotation is dropped', () => {
  expect(withoutQuotation('Yes\n\nAm 3.5.27 schrieb Bo:\n> Well?\n>')).toBe('Yes');
  expect(withoutQuotation('> When?\nAt 3\n> Where?\nHere')).toBe('> When?\nAt 3\n> Where?\nHere');
  expect(withoutQuotation('At 3, as below:\n> Well?')).toBe('At 3, as below:');
});

test.each([
  [{ From: 'a@x.org', 'Reply-To': 'list@x.org', To: 'me@x.org, b@x.org' }, 'list@x.org | b@x.org'],
  [{ From: 'me@x.org', To: 'a@x.org', Cc: 'Team: b@x.org, A@x.org;' }, 'a@x.org | b@x.org'],
  [{ From: 'me@x.org', To: 'me@x.org' }, 'me@x.org | '],
  [{ From: 'a@x.org', To: 'undisclosed-recipients:;', Bcc: 'b@x.org' }, 'a@x.org | '],
])('a reply to all of %j goes to %s', (fields, expected) => {
  const headers = Object.entries(fields).map(([name, value]) => ({ name, value }));
  const { to, cc } = replyRecipients(
    { payload: { headers } },
    [{ name: '', address: 'me@x.org' }],
    true,
  );
  expect([to, cc].map((list) => list.map(formatMailbox).join()).join(' | ')).toBe(expected);
});

test('no display name changes who an email goes to', async () => {
  const pieces = fc.constantFrom(
    '"',
    '<',
    '>',
    ',',
    ';',
    ':',
    '\\',
    '(',
    '\r\n',
    ' ',
    'é',
    'Bo',
    'e@x.org',
    '=?utf-8?Q?=0A?=',
  );
  const blank = await parseMail({ raw: '' });
  const property = fc.asyncProperty(fc.array(pieces, { maxLength: 8 }), async (name) => {
    const mailbox = parseMailbox(formatMailbox({ name: name.join(''), address: 'bo@x.org' }))!;
    const sent = await PostalMime.parse(await toMime({ ...blank, to: [mailbox] }, {}));
    expect(sent.to!.map(({ address }) => address)).toEqual(['bo@x.org']);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
