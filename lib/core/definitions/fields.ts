import { cleanText, excerpt } from '@/lib/platform/text';
import { type Field, keyId } from './front-matter';
import { refuse } from './refusal';

const validName = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;

export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === 'string' && /^(|~|null)$/.test(value.trim()));
}

/** The first line that sets this key with no indent, from 1. */
export function lineOfKey(text: string, key: string): number | null {
  const sets = (line: string): boolean =>
    keyId(/^(\S[^:]{0,40}):/.exec(line)?.[1] ?? '') === keyId(key);
  return text.split('\n').findIndex(sets) + 1 || null;
}

export function readText(field: Field | undefined): string | null {
  if (!field || isBlank(field.value)) return null;
  if (typeof field.value !== 'string') {
    refuse(field.line, `${field.key} must be text, not a list or a map. Put it in quotes.`);
  }
  return cleanText(field.value).trim();
}

/** `fallback` is what it is called if the field is missing, after its file or its folder. */
export function readName(
  field: Field | undefined,
  fallback: { name: string; after: 'file' | 'folder' },
  warnings: string[],
): string {
  const declared = readText(field)?.normalize();
  if (declared && validName.test(declared)) return declared;
  const name = (declared ?? fallback.name).normalize().toLowerCase().replaceAll(/\s+/g, '-');
  const line = field?.line ?? 1;
  if (!validName.test(name)) {
    const problem = declared
      ? `“${excerpt(declared, 40)}” is not a valid name`
      : 'There is no name';
    refuse(line, `${problem}. Give one of up to 64 letters, digits, hyphens, dots or underscores.`);
  }
  warnings.push(
    declared
      ? `Line ${line}: a name has no spaces, so it is called ${name}.`
      : `There is no name, so it is called ${name}, after its ${fallback.after}.`,
  );
  return name;
}

export function warnOfUnknownKeys(
  fields: Map<string, Field>,
  knownKeys: ReadonlySet<string>,
  warnings: string[],
): void {
  for (const [id, { key, line }] of fields) {
    if (!knownKeys.has(id)) {
      warnings.push(`Line ${line}: ${excerpt(key, 40)} is ignored, and grants nothing.`);
    }
  }
}
