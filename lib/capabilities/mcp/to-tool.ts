import type { Tool, ToolContext } from '@/lib/core/tools/tool';
import type { Json, JsonObject } from '@/lib/platform/json';
import { excerpt } from '@/lib/platform/text';
import { repairSchema } from './repair-schema';
import type { Ruling } from './rules';
import type { ListedTool, Server } from './schema';
import { simplifySchema } from './simplify-schema';
import { targetsIn, toWords } from './targets';
import { compileValidator } from './validator';

const summarizedArguments = 3;

export function hostOf({ url }: Server): string | undefined {
  return url === null ? undefined : new URL(url).host;
}

export function toTool(
  server: Server,
  listed: ListedTool,
  { effect, approval, changed }: Ruling,
  run: (input: JsonObject, context: ToolContext) => Promise<unknown>,
): Tool {
  const schema = repairSchema(listed.schema);
  let validate: Tool['validate'] | undefined;
  return {
    name: listed.name,
    description: listed.description || (listed.title ?? listed.remoteName),
    host: hostOf(server),
    source: `the MCP server ${server.name}`,
    approval: approval === 'ask' ? undefined : approval,
    changed: changed || undefined,
    effect,
    inputSchema: simplifySchema(schema),
    validate: (input) => (validate ??= compileValidator(schema))(input),
    summarize: (input) => summarize(server.name, listed, input),
    targets: targetsIn,
    run,
  };
}

/** Such as `Send invoice on billing (customer: Acme, amount: 120)`. */
function summarize(serverName: string, tool: ListedTool, input: JsonObject): string {
  const action = tool.title ?? excerpt(toWords(tool.remoteName), 100);
  const given = Object.entries(input);
  const shown = given
    .slice(0, summarizedArguments)
    .map(([name, value = null]) => `${excerpt(toWords(name), 40)}: ${describe(value)}`);
  if (given.length > shown.length) shown.push(`and ${given.length - shown.length} more`);
  const details = shown.length > 0 ? ` (${shown.join(', ')})` : '';
  return `${action.charAt(0).toUpperCase()}${action.slice(1)} on ${serverName}${details}`;
}

function describe(value: Json): string {
  const isWords = Array.isArray(value) && value.every((item) => typeof item === 'string');
  if (isWords && value.length > 0) return excerpt(value.join(', '), 60);
  return excerpt(typeof value === 'string' ? value : JSON.stringify(value), 60);
}
