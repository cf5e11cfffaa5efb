import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { saveArtifact } from '@/lib/core/files/artifacts';
import { declaredMediaType } from '@/lib/core/files/media-types';
import { isToolError, ToolError } from '@/lib/core/tools/tool';
import { isRecord, isTooDeep, type Json, maxJsonDepth, toJson } from '@/lib/platform/json';
import { logError } from '@/lib/platform/log';
import type { Call } from './call';
import type { Endpoint } from './endpoint';
import { scrubJson, scrubText } from './scrub';

const maxFiles = 20;

/** A tool's result, as the server sent it. */
export type RawResult = Partial<
  Record<'content' | 'structuredContent' | 'toolResult' | 'isError', unknown>
>;

const optional = z.string().optional().catch(undefined);
const fields = { text: optional, uri: optional, mimeType: optional };

const contentSchema = z
  .array(
    z
      .object({
        ...fields,
        type: z.string(),
        name: optional,
        data: optional,
        resource: z.object({ ...fields, blob: optional }).optional(),
      })
      .transform(({ resource, ...part }) => ({
        ...part,
        ...resource,
        data: part.data ?? resource?.blob,
      })),
  )
  .catch([]);

type Part = z.infer<typeof contentSchema>[number];

/** Text exactly as given, and data where it says more. Pictures and other files go to the user. */
export async function outputOf(
  result: RawResult,
  endpoint: Endpoint | undefined,
  call: Call,
): Promise<Json> {
  const hasFailed = result.isError === true;
  const parts = contentSchema.parse(result.content);
  const files = hasFailed ? [] : parts.filter(({ data }) => data).slice(0, maxFiles);
  const lines: string[] = [];
  for (const part of parts) {
    const name = scrubText(fileNameOf(part, call, files.indexOf(part)), endpoint);
    lines.push(files.includes(part) ? await save(part, name, call) : describe(part));
  }
  const text = lines.join('\n');
  const output = scrubJson(combine(text, result, parts), endpoint);
  if (!hasFailed) return output;
  const reason = typeof output === 'string' ? output : JSON.stringify(output);
  throw new ToolError(reason || 'The tool failed and gave no reason.');
}

function combine(text: string, result: RawResult, parts: Part[]): Json {
  const structured = result.structuredContent ?? result.toolResult;
  if (structured == null) return text;
  if (isTooDeep(structured)) return text || `[result not shown: over ${maxJsonDepth} levels deep]`;
  if (text === '') return toJson(structured);
  return isRestated(structured, result.content, parts) ? text : { text, data: toJson(structured) };
}

/** Servers are asked to repeat their data as text, and many wrap plain content in one key. */
function isRestated(structured: unknown, content: unknown, parts: Part[]): boolean {
  const texts = parts.flatMap(({ text }) => text ?? []);
  const parsed = texts.map((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  });
  const values = isRecord(structured) ? Object.values(structured) : [];
  return [structured, ...(values.length === 1 ? values : [])].some((value) =>
    [content, texts, parsed, ...texts, ...parsed].some((said) => isDeepStrictEqual(value, said)),
  );
}

function describe({ type, text, name, uri, mimeType }: Part): string {
  if (text !== undefined) return text;
  if (type === 'resource_link') return `[resource ${name ? `${name}: ` : ''}${uri}]`;
  return `[${type} not shown: ${uri ?? mimeType ?? 'content'}]`;
}

function fileNameOf({ uri, mimeType }: Part, { tool }: Call, index: number): string {
  const own = /[^/:]+\.\w{1,8}$/.exec(uri?.slice(-200).split(/[?#]/)[0] ?? '')?.[0];
  const subtype = /^\w+\/(?:x-)?(\w{1,8})(?:\+\w+)?$/.exec(declaredMediaType(mimeType) ?? '')?.[1];
  const extension = { jpeg: 'jpg', mpeg: 'mp3', plain: 'txt' }[subtype ?? ''] ?? subtype ?? 'bin';
  return own ?? `${tool.name}${index > 0 ? `-${index + 1}` : ''}.${extension}`;
}

/** Never throws: the call has happened, whatever becomes of its files. */
async function save(part: Part, name: string, { context }: Call): Promise<string> {
  const file = { name, mediaType: part.mimeType, bytes: Buffer.from(part.data ?? '', 'base64') };
  try {
    const saved = await saveArtifact(context.core.db, context, file);
    return `[${part.type} given to the user as ${saved.name}]`;
  } catch (error) {
    if (isToolError(error)) return `[${part.type} not saved: ${error.message}]`;
    logError("Could not save an MCP result's file", error, { call: context.callId });
    return `[${part.type} not saved]`;
  }
}
