import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';

const functionSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type BfclFunction = z.infer<typeof functionSchema>;

const caseSchema = z.object({ function: z.array(functionSchema) });

export function readFunctions(folder: string): BfclFunction[] {
  const files = readdirSync(folder).filter((name) => /\.jsonl?$/.test(name));
  if (files.length === 0) throw new Error(`${folder} holds no .jsonl file.`);
  return files
    .flatMap((name) => readFileSync(path.join(folder, name), 'utf8').split('\n'))
    .filter((line) => line.trim() !== '')
    .flatMap((line) => caseSchema.parse(JSON.parse(line)).function);
}

/** Many cases reuse a name, and a server cannot. So the nth use of each goes to the nth server. */
export function spreadOverServers(functions: BfclFunction[]): BfclFunction[][] {
  const uses = [...Map.groupBy(functions, ({ name }) => name).values()];
  const servers = Math.max(...uses.map(({ length }) => length));
  return Array.from({ length: servers }, (_, index) => uses.flatMap((all) => all[index] ?? []));
}

export interface Schema {
  type?: string | string[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  minItems?: number;
  minimum?: number;
}

/** The least that the schema asks for, as a model that had only the schema might write it. */
export function sampleOf(schema: Schema = {}): unknown {
  if (schema.enum) return schema.enum[0];
  switch ([schema.type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name])]),
      );
    case 'array':
      return Array.from({ length: schema.minItems ?? 1 }, () => sampleOf(schema.items));
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    case 'boolean':
      return true;
    default:
      return 'text';
  }
}
