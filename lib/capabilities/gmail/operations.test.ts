import { expect, test } from 'vitest';
import { gmailCards } from '@/components/gmail/cards';
import { gmailCases } from '@/test/google/gmail-cases';
import { startGoogleApp } from '@/test/google/google-app';
import { checkRequest } from '@/test/google/reference';
import { gmailTools } from './tools';

const { google, model, succeed, runCase } = await startGoogleApp('gmail');
const cases = gmailCases(google);
const names = gmailTools.map(({ name }) => name);

test('every tool has a case, and every card a tool', () => {
  expect(new Set(Object.keys(cases))).toEqual(new Set(names));
  expect(names).toEqual(expect.arrayContaining(Object.keys(gmailCards)));
});

test.each(Object.entries(cases))('%s', runCase);

test('the subagent is shown the everyday tools, and can find the rest', async () => {
  await succeed('gmail_list_labels');
  const { toolNames } = model.requests[1]!;
  expect(toolNames).toEqual(expect.arrayContaining(['gmail_reply', 'find_tools']));
  expect(toolNames.length).toBeLessThan(25);
});

test('the check against the reference finds a wrong parameter, field and scope', () => {
  const request = (method: string, path: string, query: string, body: string) => ({
    method,
    path: `/gmail/v1/users/me/${path}`,
    query: new URLSearchParams(query),
    headers: new Headers(),
    body: Buffer.from(body),
    emulated: false,
  });
  expect(
    checkRequest(request('POST', 'messages/batchDelete', 'all=1', '{"ids":[1]}')).faults,
  ).toEqual([
    'messages.batchDelete has no parameter all',
    'messages.batchDelete.ids is not a string',
    'messages.batchDelete needs a scope that Docket does not ask for',
  ]);
});
