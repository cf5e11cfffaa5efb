import { AppError, causesOf, messageOf } from '@/lib/platform/errors';
import { isJsonObject, type JsonObject, toJson } from '@/lib/platform/json';

export const requestSeconds = 15;

export interface Answer {
  status: number;
  headers: Headers;
  /** Empty if it was not a JSON object. */
  body: JsonObject;
}

function parseBody(text: string): JsonObject {
  try {
    const body = toJson(JSON.parse(text));
    return isJsonObject(body) ? body : {};
  } catch {
    return {};
  }
}

/** One request about a grant. No redirect is followed, as it would carry the token along. */
export async function ask(url: string, init: RequestInit = {}): Promise<Answer> {
  const headers = new Headers(init.headers);
  headers.set('Accept', 'application/json');
  headers.set('User-Agent', 'Docket');
  try {
    const signal = AbortSignal.timeout(requestSeconds * 1000);
    const response = await fetch(url, { ...init, headers, signal, redirect: 'manual' });
    const body = parseBody(await response.text());
    return { status: response.status, headers: response.headers, body };
  } catch (cause) {
    const reason = messageOf(causesOf(cause).at(-1));
    const message = `${new URL(url).host} could not be reached: ${reason}`;
    throw new AppError('upstream_failed', message, { cause });
  }
}

export function bearer(token: string): Record<string, string> {
  return { Authorization: `Bearer ${token}` };
}

export function unexpected(label: string, { status }: Answer, setting = 'base URL'): AppError {
  const message = `${label} gave an answer that Docket did not expect (HTTP ${status}). Try again, or have an admin check its ${setting}.`;
  return new AppError('upstream_failed', message);
}

export function splitScopes(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
