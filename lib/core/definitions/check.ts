import type { Actor } from '@/lib/platform/auth/actor';
import { AppError } from '@/lib/platform/errors';
import type { Core } from '../core';
import { lineOfKey } from './fields';
import type { Definition, Kind, Versioned } from './kind';
import { isRefused, type Refused } from './refusal';
import type { Problem, Validation } from './views';

/** With an `id`, the text is to be a version of that one, and may not name another. */
export function parseText<Value extends Versioned>(
  kind: Kind<Value>,
  text: string,
  id?: string,
): Definition<Value> | Refused {
  const parsed = kind.parse(Buffer.from(text), id ? id + kind.extension : '');
  if (isRefused(parsed) || id === undefined || parsed.id === id) return parsed;
  const cause = `${kind.idKey} must stay ${id}. To call it ${parsed.id}, duplicate it.`;
  return { refusal: { line: lineOfKey(text, kind.idKey) ?? 1, cause } };
}

/** `what` is how the 422 names the text, such as a file's name. */
export function mustLoad<Value>(
  parsed: Definition<Value> | Refused,
  what: string,
): Definition<Value> {
  if (!isRefused(parsed)) return parsed;
  const { line, cause } = parsed.refusal;
  throw new AppError('unprocessable', `${what}, line ${line}: ${cause}`);
}

/** What the text alone shows. */
export function problemsIn(parsed: Definition<Versioned> | Refused): Problem[] {
  if (isRefused(parsed)) {
    const refusals = [parsed.refusal, ...(parsed.others ?? [])];
    return refusals.map(({ line, cause }) => ({ severity: 'error', line, message: cause }));
  }
  return parsed.value.warnings.map((warning) => {
    const [, line, message = warning] = /^Line (\d+): (.*)$/s.exec(warning) ?? [];
    return { severity: 'warning', line: line ? Number(line) : null, message };
  });
}

export async function validate<Value extends Versioned>(
  core: Core,
  actor: Actor,
  kind: Kind<Value>,
  { text, id }: { text: string; id?: string },
): Promise<Validation<Value>> {
  const parsed = parseText(kind, text, id);
  if (isRefused(parsed)) return { valid: false, problems: problemsIn(parsed), parsed: null };
  const remarks = (await kind.remarks(core, actor, parsed.value)).map(
    ({ key, message }): Problem => ({
      severity: 'warning',
      line: lineOfKey(parsed.text, key),
      message,
    }),
  );
  const problems = [...problemsIn(parsed), ...remarks];
  return {
    valid: true,
    problems: problems.toSorted((one, other) => (one.line ?? 0) - (other.line ?? 0)),
    parsed: parsed.value,
  };
}
