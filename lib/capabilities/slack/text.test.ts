import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownAddress } from './file-hosts';
import { markupOf, postedSchema } from './messages';
import { blocksOf, decode, encode, markerOf } from './text';

const pieces = ['<', '>', '!channel', '@here', '<@U1>', '&', '&lt;', '|', '`', '```', '\n', ' '];
const links = ['https://a.example/x?y=1&z', '[label](https://a.example)', '[<!here>](', ')', '😀'];
const texts = fc
  .array(fc.constantFrom(...pieces, ...links), { maxLength: 40 })
  .map((all) => all.join(''));

test('no text makes anything but a web link between angle brackets', async () => {
  await fc.assert(
    fc.property(texts, (text) => {
      expect(encode(text).replaceAll(/<https:[^<>]*>/g, '')).not.toMatch(/[<>]/);
      expect(decode(encode(text, [], () => false))).toBe(text);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('a mention goes where the text has it, and otherwise first', () => {
  const mentions = [
    { typed: 'grace', code: '<@U1>' },
    { typed: 'here', code: '<!here>' },
  ];
  expect(encode('Thanks @Grace. Ask x@grace.dev or @graceful, not `@here`', mentions)).toBe(
    '<!here> Thanks <@U1>. Ask x@grace.dev or @graceful, not `@here`',
  );
});

test('a link keeps its paired brackets and leaves the sentence its full stop', () => {
  expect(encode('(See https://a.example/b_(c).)')).toBe('(See <https://a.example/b_(c)>.)');
});

test('a long message is cut into sections that Slack takes, with links and code left whole', () => {
  const markup = encode(
    `${'https://a.example/?a&b '.repeat(200)}\`\`\`\n${'x < y\n'.repeat(600)}\`\`\``,
  );
  const blocks = blocksOf(markup, 'call_1');
  const sections = blocks.map(({ text }) => text?.text ?? '');
  for (const section of sections) {
    expect(section.length).toBeLessThanOrEqual(3000);
    expect(section.split('```').length % 2).toBe(1);
    expect(section.replaceAll(/<[^<>]+>|&\w+;/g, '')).not.toMatch(/[<>&]/);
  }
  expect(sections.join('').replaceAll('``````', '')).toBe(markup);
  expect(new Set(blocks.map(({ block_id }) => block_id)).size).toBe(blocks.length);
  expect(markerOf(blocks)).toBe('call_1');
});

test("an app's message is read from its blocks and attachments", () => {
  const posted = postedSchema.parse({
    ts: '1.1',
    text: 'New alert',
    blocks: [
      { type: 'section', text: { text: '<!subteam^S1|@oncall> in <#C1|ops>' } },
      { type: 'divider' },
    ],
    attachments: [{ title: 'Disk', text: '<mailto:a@b.example|a@b.example>' }, { fallback: '91%' }],
  });
  expect(decode(markupOf(posted))).toBe('@oncall in #ops\nDisk: a@b.example\n91%');
});

test("only Slack's own hosts count as Slack's", () => {
  expect(ownAddress('https://files.slack.com/a', undefined).host).toBe('files.slack.com');
  for (const address of [
    'https://slack.com.example/a',
    'https://notslack.com/a',
    'https://files.slack.com@a.example/',
    'http://files.slack.com/a',
    undefined,
  ]) {
    expect(() => ownAddress(address, undefined)).toThrow('not in Slack');
  }
});
