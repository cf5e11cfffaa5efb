import { z } from 'zod';
import type { Target } from '@/lib/core/journal/events';
import { optional } from '@/lib/core/tools/optional';
import { instantOf } from '@/lib/platform/schedule/zone';
import { linksIn } from '../acts/links';
import { isDue } from '../todos/due';
import { isEmail } from './people';

const name = z.string().trim().min(1).max(300);
const tsPattern = /^(?:https?:.*\/p)?(\d{10})\.?(\d{6})(?:\?.*)?$/;

export const channel = name.describe('#name, id, message link, or @person');
export const person = name.describe('Email, @handle, full name, id, or "me"');
export const ts = z
  .string()
  .max(300)
  .refine((given) => tsPattern.test(given), 'Not a ts such as 1735689600.123456, or a link')
  .transform((given) => given.replace(tsPattern, '$1.$2'))
  .describe("A message's ts, or its link");
export const oneMessage = { channel, ts };
export const fileId = z.string().regex(/^F[A-Z\d]{5,30}$/, 'Not a file id such as F0123ABCDEF');
export const messageText = z.string().trim().min(1).max(10_000);
export const mention = optional(z.array(name).max(20)).describe(
  'People to notify, or "here", "channel" or "everyone". Nothing in the text notifies anyone',
);

export const cursor = optional(z.string().max(500));
export const page = optional(z.int().min(1).max(100));
export const limit = optional(z.int().min(1).max(100));
export const pageSize = 30;

export const moment = z
  .string()
  .refine(isDue, 'Not a time such as 2027-03-14 or 2027-03-14T09:30')
  .describe('Local YYYY-MM-DD or YYYY-MM-DDTHH:MM');

export function secondsOf(given: string, zone: string): number {
  const [date, time = '00:00'] = given.split(/[T ]/);
  const instant = /[Z+-]/.test(time)
    ? new Date(`${date}T${time}`)
    : instantOf(`${date}T${time.slice(0, 5)}`, zone);
  return Math.floor(instant.getTime() / 1000);
}

/** The email addresses among the people named, and the links in the text. */
export function targetsIn(people: (string | undefined)[], text?: string): Target[] {
  const addresses = people.flatMap((value): Target[] =>
    value && isEmail(value) ? [{ kind: 'address', value }] : [],
  );
  return [...addresses, ...linksIn(text)];
}

/** For a summary: the names after `lead`, or nothing if any is an id or a link, which say nothing. */
export function named(lead: string, ...given: string[]): string {
  return given.some((one) => /^([A-Z\d]{9,}$|https?:)/.test(one)) ? '' : lead + given.join(', ');
}
