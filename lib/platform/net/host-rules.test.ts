import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bareHost } from './address';
import { mayReach, parseHostRule } from './host-rules';

/** Decides for the host as a URL reads it. Nothing here opens a socket or looks a name up. */
function allows(entries: string[], host: string, resolvesTo?: string) {
  const { hostname, port } = new URL(`http://${host}`);
  const rules = entries.map((entry) => parseHostRule(entry)!);
  const address = resolvesTo ?? bareHost(hostname);
  return mayReach(rules, { hostname, address, port: Number(port || 80) });
}

test.each(
  `127.0.0.1 127.9.9.9 127.1 2130706433 0x7f000001 0177.0.0.1 127.0.0.1. ①②⑦.0.0.1 0 0.1.2.3
  10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192
  168.63.129.16 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
  [::] [::1] [::7f00:1] [::127.0.0.1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::ffff:8.8.8.8]
  [::ffff:0:7f00:1] [64:ff9b::7f00:1] [64:ff9b:1::808:808] [2002:7f00:1::] [2001::1] [2001:db8::1]
  [fe80::1] [fec0::1] [fc00::1] [fd00:ec2::254] [ff02::1] [4000::1]`.split(/\s+/),
)('%s is not public', (host) => {
  expect(allows([], host)).toBe(false);
});

test.each(['8.8.8.8', '172.32.0.1', '100.128.0.1', '[2606:4700::1111]', '[64:ff9b::808:808]'])(
  '%s is public',
  (host) => {
    expect(allows([], host)).toBe(true);
  },
);

test.each<[string, string, string | undefined, boolean]>([
  ['10.0.0.5', '10.0.0.5:81', undefined, true],
  ['10.0.0.5', '10.0.0.50', undefined, false],
  ['10.0.0.5', '[::ffff:10.0.0.5]', undefined, true],
  ['10.0.0.5', '[::10.0.0.5]', undefined, false],
  ['10.0.0.5:8080', '10.0.0.5:8080', undefined, true],
  ['10.0.0.5:8080', '10.0.0.5', undefined, false],
  ['10.0.0.0/24', 'wiki.corp', '10.0.0.9', true],
  ['10.0.0.0/24', 'wiki.corp', '10.0.1.9', false],
  ['10.0.0.0/24:443', '10.0.0.9:80', undefined, false],
  ['fd00::/8', '[fd12::1]', undefined, true],
  ['fe80::/10', 'printer', 'fe80::1%eth0', true],
  ['[fd00::]/8:81', '[fd12::1]:81', undefined, true],
  ['[::1]:81', '[::1]:82', undefined, false],
  ['::1', '127.0.0.1', undefined, false],
  ['Wiki.Corp', 'wiki.corp.', '10.0.0.9', true],
  ['wiki.corp', 'other.wiki.corp', '10.0.0.9', false],
  ['wiki.corp', '10.0.0.9', undefined, false],
  ['bücher.corp', 'BÜCHER.corp', '10.0.0.9', true],
  ['*.corp', 'a.b.corp', '10.0.0.9', true],
  ['*.corp', 'megacorp', '10.0.0.9', false],
])('with %s listed, %s (at %s) is allowed: %s', (entry, host, address, expected) => {
  expect(allows([entry], host, address)).toBe(expected);
});

test.each(
  '|*|*.|a b|a..b|http://wiki|wiki/path|wiki/8|me@wiki|wiki:0|wiki:65536|10.1|0x7f.1|10.0.0.0/33|::/129'.split(
    '|',
  ),
)('“%s” is not an entry', (entry) => {
  expect(parseHostRule(entry)).toBeUndefined();
});

test('no text makes the parser throw, or lets an unrelated private address through', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'0139af.:/[]*%x '.split('')) });
  const destination = { hostname: 'wiki.corp', address: '172.20.5.6', port: 80 };
  const property = fc.asyncProperty(text, async (entry) => {
    const rule = parseHostRule(entry);
    return !rule || /\/0+\b/.test(entry) || !mayReach([rule], destination);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
