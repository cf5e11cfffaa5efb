import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAppError } from '@/lib/platform/errors';
import { newServerSchema } from '../settings';
import { readBlock } from './read-block';
import { tidyName, translate } from './translate';

const read = (text: string) => readBlock(text).map(([name, entry]) => translate(name, entry));
const one = (entry: object) => read(JSON.stringify({ mcpServers: { wiki: entry } }))[0];
const url = 'https://wiki.example/mcp';

test.each([
  `{"mcpServers": {"wiki": {"url": "${url}"}}}`,
  `\uFEFF\`\`\`json\r\n{\r\n\t"mcpServers": {\r\n\t\t"wiki": {"url":"${url}",},\r\n\t},\r\n}\r\n\`\`\``,
  `{ // Mine, don't touch\n /* "old": {"url": "x"},\n */ "mcpServers": {"wiki": {"url": "${url}"}}}`,
  `"mcpServers": {\n"wiki": {"serverUrl": "${url}", "headers": null}\n},`,
  `"wiki": {"httpUrl": "${url}"}`,
  `{“wiki”: {“url”: “${url}”}}`,
  `{mcpServers: {wiki: {url: '${url}'}}};`,
  `{"editor.tabSize": 2, "mcp": {"inputs": [], "servers": {"wiki": {"type": "http", "url": "${url}"}}}}`,
  `{"mcpServers": [{"name": "wiki", "type": "streamable-http", "url": "${url}"}]}`,
  `{"wiki": {"command": "npx", "args": ["-y", "mcp-remote@latest", "${url}"]}}`,
])('%s is the server wiki', (text) => {
  expect(read(text).map(({ server }) => server)).toEqual([{ name: 'wiki', url, headers: {} }]);
});

test.each([
  { command: 'uvx', args: ['wiki', '--port', 80], env: { DEBUG: true } },
  { command: `uvx "wiki" --port 80`, env: { DEBUG: 'true' } },
  { command: ['uvx', 'wiki', '--port', '80'], environment: { DEBUG: 'true' } },
  { command: { path: 'uvx', args: ['wiki', '--port', '80'], env: { DEBUG: 'true' } } },
  { command: 'cmd', args: ['/c', 'uvx', 'wiki', '--port', '80'], env: { DEBUG: 'true' } },
])('%j is one command', (entry) => {
  expect(one(entry).server).toEqual({
    name: 'wiki',
    command: 'uvx',
    args: ['wiki', '--port', '80'],
    env: { DEBUG: 'true' },
  });
});

test("variables become the user's secrets, and a bridge's headers are kept", () => {
  const headers = { A: 'Bearer ${input:wiki-key}', B: '${env:HOME}', Accept: 'text/html' };
  expect(one({ url, headers }).server.headers).toEqual({
    A: 'Bearer {{secret:WIKI_KEY}}',
    B: '{{secret:HOME}}',
  });
  const args = ['mcp-remote', url, '--header', 'Authorization:${AUTH}'];
  expect(one({ command: 'npx', args, env: { AUTH: 'Bearer k' } }).server).toEqual({
    name: 'wiki',
    url,
    headers: { Authorization: 'Bearer k' },
  });
});

test('a file can switch things off, and can approve nothing', () => {
  const entry = { url, disabled: true, alwaysAllow: ['send'], approval: 'allow', scope: 'tenant' };
  expect(one(entry)).toEqual({
    server: { name: 'wiki', url, headers: {} },
    isDisabled: true,
    disabledTools: [],
    warnings: [expect.stringMatching(/approves nothing/)],
  });
});

test('a mistake is placed by its line, which is not quoted', () => {
  const text = '{"wiki": {\n"url": "a",\n"headers": {"A": "key-123" "B": "b"}}}';
  expect(() => read(text)).toThrow(/^This is not valid JSON. See line 3.$/);
  expect(() => read('{"theme": "dark"}')).toThrow(/holds no server/);
});

test('any text is read or refused in plain words, and any name becomes a valid one', async () => {
  const pieces = [
    '{',
    '}',
    '[',
    ']',
    '"',
    ':',
    ',',
    '//',
    '/*',
    '*a',
    '&a',
    '\n',
    'url',
    'command',
    ' ',
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 20 });
  const property = fc.asyncProperty(text, fc.string({ unit: 'grapheme' }), async (block, name) => {
    newServerSchema.parse({ name: tidyName(name) });
    try {
      read(block);
    } catch (error) {
      expect(isAppError(error)).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
