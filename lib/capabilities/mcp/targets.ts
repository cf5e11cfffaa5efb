import type { Target } from '@/lib/core/journal/events';
import { isJsonObject, type Json, type JsonObject } from '@/lib/platform/json';

const recipientWord =
  /\b(to|cc|bcc|(recipient|receiver|attendee|guest|invitee|participant|member|assignee|reviewer|destination|email|mail)s?|address(es)?)\b/;
/** Such an argument speaks of a message, and says nothing of where it goes. */
const otherWord = /\b(body|subject|content|text|html|message|query|from|sender)$/;

const address = /(?<![\p{L}\p{N}._%+'-])[\p{L}\p{N}._%+'-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
const webAddress = /https?:\/\/[^\s<>"`]*[^\s<>"`.,;:!?')\]}]/gi;

export function toWords(name: string): string {
  return name
    .replaceAll(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll(/[_./-]+/g, ' ')
    .toLowerCase();
}

/** Email addresses in arguments that are named like recipients, and web addresses in any. */
export function targetsIn(input: JsonObject): Target[] {
  const found = new Map<string, Target>();
  function visit(value: Json | undefined, namesRecipients: boolean): void {
    if (typeof value === 'string') {
      for (const url of value.match(webAddress) ?? []) found.set(url, { kind: 'url', value: url });
      for (const email of (namesRecipients && value.match(address)) || []) {
        found.set(email, { kind: 'address', value: email });
      }
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, namesRecipients);
    } else if (isJsonObject(value)) {
      for (const [key, child] of Object.entries(value)) {
        const words = toWords(key);
        visit(child, !otherWord.test(words) && (namesRecipients || recipientWord.test(words)));
      }
    }
  }
  visit(input, false);
  return [...found.values()];
}
