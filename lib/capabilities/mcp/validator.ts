import { runInNewContext } from 'node:vm';
import Ajv, { type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import type { Validation } from '@/lib/core/tools/tool';
import { messageOf } from '@/lib/platform/errors';
import type { JsonObject } from '@/lib/platform/json';

const checkMilliseconds = 1000;

/** Servers write escapes such as `\_`, which only the older syntax takes. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const options: Options = {
  strict: false,
  allErrors: true,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  logger: false,
  code: { regExp: Object.assign(lenientRegExp, { code: 'lenientRegExp' }) },
};

/** Throws, saying why, if the schema cannot be used. A reference is never fetched. */
export function compileValidator(schema: JsonObject): (input: JsonObject) => Validation {
  const validate = compile(schema);
  // A pattern can backtrack for hours, and only a script's timeout can interrupt one.
  const mayRunAway = /"(pattern|patternProperties|\$(r|dynamicR|recursiveR)ef)":/.test(
    JSON.stringify(schema),
  );
  return (input) => {
    try {
      const isValid: unknown = mayRunAway
        ? runInNewContext('validate(input)', { validate, input }, { timeout: checkMilliseconds })
        : validate(input);
      if (isValid) return { ok: true, input };
      const problems = new Set(validate.errors?.map(describe));
      return { ok: false, problem: [...problems].slice(0, 5).join('; ') };
    } catch (error) {
      return { ok: false, problem: `The arguments could not be checked. ${messageOf(error)}` };
    }
  };
}

/** MCP's default is JSON Schema 2020-12, but many servers mean draft 7 and do not say so. */
function compile({ $schema: dialect, ...schema }: JsonObject): ValidateFunction {
  if (typeof dialect === 'string' && dialect.includes('draft-0')) {
    return new Ajv(options).compile(schema);
  }
  try {
    return new Ajv2020(options).compile(schema);
  } catch {
    return new Ajv(options).compile(schema);
  }
}

function describe({ instancePath, message = 'is not valid', params }: ErrorObject): string {
  const detail: unknown = params.allowedValues ?? params.allowedValue ?? params.additionalProperty;
  const problem = detail === undefined ? message : `${message} (${JSON.stringify(detail)})`;
  return instancePath ? `${instancePath.slice(1).replaceAll('/', '.')}: ${problem}` : problem;
}
