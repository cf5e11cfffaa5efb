import { isJsonObject, type Json } from './json';

/** Anything shorter would match ordinary words and numbers. */
export const shortestSecret = 8;

const mask = '[secret]';

/** The secret as it stands, and as a service is likely to echo it. */
function spellingsOf(secret: string): string[] {
  const whole = secret.toWellFormed();
  const inBase64 = Buffer.from(whole).toString('base64').replace(/=+$/, '');
  return [whole, encodeURIComponent(whole), JSON.stringify(whole).slice(1, -1), inBase64];
}

/** Masks the secrets in every string and key. It catches an echo, not a disguise. */
export function scrubSecrets(value: Json, secrets: readonly string[]): Json {
  const spellings = secrets.filter(({ length }) => length >= shortestSecret).flatMap(spellingsOf);
  if (spellings.length === 0) return value;
  // Longest first, so that a secret that holds another leaves no part of itself behind.
  const ordered = [...new Set(spellings)].toSorted((one, other) => other.length - one.length);
  const scrubText = (text: string): string =>
    ordered.reduce((rest, spelling) => rest.replaceAll(spelling, mask), text);
  const scrub = (item: Json): Json => {
    if (typeof item === 'string') return scrubText(item);
    if (Array.isArray(item)) return item.map(scrub);
    if (!isJsonObject(item)) return item;
    return Object.fromEntries(
      Object.entries(item).map(([key, child]) => [scrubText(key), scrub(child ?? null)]),
    );
  };
  return scrub(value);
}
