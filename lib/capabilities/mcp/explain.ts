import { MCPClientError } from '@ai-sdk/mcp';
import { isToolError, type ToolError } from '@/lib/core/tools/tool';
import { causesOf, messageOf } from '@/lib/platform/errors';
import { isRecord } from '@/lib/platform/json';
import { cleanText, excerpt } from '@/lib/platform/text';
import type { Endpoint } from './endpoint';
import { scrubText } from './scrub';

/** The user has to sign in or save a secret, if that is what lies behind this error. */
export function needIn(error: unknown): ToolError | undefined {
  return causesOf(error).find(isToolError);
}

/** A sentence with the cause, and with no secret in it. */
export function explain(error: unknown, endpoint?: Endpoint): string {
  const sentence = excerpt(cleanText(scrubText(causeOf(error), endpoint)), 500);
  return /[.…!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

function causeOf(error: unknown): string {
  if (MCPClientError.isInstance(error) && error.statusCode && error.code === undefined) {
    return `It answered with status ${error.statusCode}. ${adviceFor(error.statusCode)}`;
  }
  const root = causesOf(error).at(-1);
  const code = isRecord(root) ? root.code : undefined;
  if (code === 'ECONNREFUSED') return 'Nothing is listening at its address';
  if (code === 'ENOTFOUND') return 'Its host name was not found';
  if (code === 'ECONNRESET' || code === 'EPIPE') return 'The connection was cut';
  if (root instanceof Error && root.name === 'TimeoutError') return 'It did not answer in time';
  if (root instanceof Error && /ZodError|SyntaxError/.test(root.name)) {
    return 'Its answer is not valid MCP';
  }
  return messageOf(root instanceof Error ? root : error).replace(/MCP \w+ Transport Error: /, '');
}

function adviceFor(status: number): string {
  if (status < 400) return 'Redirects are not followed, so use the final address';
  if (status === 401 || status === 403) return 'Check its headers, or have it use OAuth';
  if (status === 404 || status === 405)
    return 'Check the address, which often ends in /mcp or /sse';
  return '';
}
