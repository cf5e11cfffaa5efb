import path from 'node:path';
import type { Content } from '@/lib/core/files/content';
import { formatSize } from '@/lib/core/files/limits';
import { findFile, readFile } from '@/lib/core/files/workspace';
import { type ToolContext, ToolError } from '@/lib/core/tools/tool';
import { type DocumentInput, documentLimits } from './input';
import type { Source } from './render/model.mjs';

export async function sourceOf(input: DocumentInput, context: ToolContext): Promise<Source> {
  if (input.markdown) return { markdown: input.markdown };
  if (!input.path) return { sheets: input.sheets ?? [] };
  const isTable = /\.[ct]sv$/i.test(input.path);
  if (!isTable && !/\.(md|markdown|txt)$/i.test(input.path)) {
    throw new ToolError('path must name a .md, .txt, .csv or .tsv file.');
  }
  const { tableFileBytes, markdownCharacters } = documentLimits;
  const most = isTable ? tableFileBytes : markdownCharacters;
  const file = await readFile(context.core.db, context, input.path, most);
  const text = decode(file.bytes);
  if (text === undefined) {
    const remedy = isTable ? 'Read it with query_table and pass the rows, or convert' : 'Convert';
    throw new ToolError(
      `${JSON.stringify(file.path)} is not UTF-8 text. ${remedy} it with run_python.`,
    );
  }
  return isTable ? { delimited: text, name: path.posix.parse(file.path).name } : { markdown: text };
}

function decode(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The workspace files that these Markdown addresses name, from the folder of the Markdown's file. */
export async function findImages(
  sources: string[],
  markdownPath: string | undefined,
  context: ToolContext,
): Promise<Content[]> {
  const { images, imageBytes } = documentLimits;
  if (sources.length > images) throw new ToolError(`A document holds at most ${images} images.`);
  const folder = path.posix.dirname(markdownPath ?? '');
  const contents: Content[] = [];
  for (const source of sources) {
    const given = source.startsWith('/') ? source : `${folder}/${source}`;
    const { content } = await findFile(context.core.db, context, given);
    if (content.size > imageBytes) {
      throw new ToolError(`The image ${JSON.stringify(source)} is over ${formatSize(imageBytes)}.`);
    }
    contents.push(content);
  }
  return contents;
}
