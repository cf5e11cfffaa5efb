import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { formatSize } from '@/lib/core/files/limits';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, ToolError } from '@/lib/core/tools/tool';
import { cutText } from '@/lib/platform/text';
import { stageDownload, transferBytes } from '../../acts/download';
import { type Github, openGithub, read, source } from '../client';
import * as field from '../fields';
import { about, describeRepo } from '../previews';

const linesShown = 500;
const charactersShown = 40_000;
const pathsShown = 300;

const at = optional(field.ref).describe('The default branch if not given');

export function textOf(bytes: Buffer): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}

export async function readBlob(
  github: Github,
  repo: field.Repo,
  file: { path: string; sha: string; size?: number },
): Promise<Buffer> {
  if ((file.size ?? 0) > transferBytes) {
    throw new ToolError(`${file.path} is over the limit of ${formatSize(transferBytes)}.`);
  }
  const blob = await github.read((rest) => rest.git.getBlob({ ...repo, file_sha: file.sha }));
  return Buffer.from(blob.content, 'base64');
}

/** GitHub leaves out the content of a file over 1 MB, which is then read as a blob. */
async function bytesOf(
  github: Github,
  repo: field.Repo,
  file: { type: string; path: string; sha: string; size: number; content?: string },
): Promise<Buffer> {
  if (file.type !== 'file') throw new ToolError(`${file.path} is a ${file.type}, not a file.`);
  return file.content ? Buffer.from(file.content, 'base64') : readBlob(github, repo, file);
}

function linesFrom(text: string, first: number): object {
  const lines = text.replace(/\n$/, '').split('\n');
  if (first > lines.length) throw new ToolError(`The file has ${lines.length} lines.`);
  let room = charactersShown;
  const shown = lines
    .slice(first - 1, first - 1 + linesShown)
    .filter((line, index) => (room -= line.length + 1) >= 0 || index === 0);
  const next = first + shown.length;
  const content = shown.join('\n');
  return {
    lines: `${first}-${next - 1} of ${lines.length}`,
    content: cutText(content, charactersShown),
    note: content.length > charactersShown ? 'This line is cut. Download the file.' : undefined,
    next_line: next <= lines.length ? next : undefined,
  };
}

const get = read({
  name: 'github_get_file',
  description: 'Read a text file, or list a folder. With no path, the top folder.',
  input: field.inRepo.extend({
    path: optional(field.path),
    ref: at,
    from_line: optional(field.id),
  }),
  summarize: (input) => about(`Read ${input.path ?? 'the top folder'} in`)(input),
  async run({ repo, path = '', ref, from_line = 1 }, github) {
    const found = await github.read((rest) => rest.repos.getContent({ ...repo, path, ref }));
    if (Array.isArray(found)) {
      return { path, entries: found.map(({ name, type }) => (type === 'dir' ? `${name}/` : name)) };
    }
    const text = textOf(await bytesOf(github, repo, found));
    if (text === undefined) throw new ToolError(`${path} is not text. Use github_download_file.`);
    return { path, url: found.html_url, ...linesFrom(text, from_line) };
  },
});

const tree = read({
  name: 'github_find_files',
  description: "List all of a repository's file paths, or those that contain a word.",
  input: field.pagedInRepo.extend({ contains: optional(z.string().max(200)), ref: at }),
  summarize: about('List the files of'),
  async run({ repo, contains = '', ref, page = 1 }, github) {
    const tree_sha = ref ?? (await describeRepo(github, repo)).defaultBranch;
    const { tree, truncated } = await github.read((rest) =>
      rest.git.getTree({ ...repo, tree_sha, recursive: '1' }),
    );
    const word = contains.toLowerCase();
    const paths = tree.flatMap(({ type, path }) =>
      type === 'blob' && path.toLowerCase().includes(word) ? path : [],
    );
    return {
      total: paths.length,
      paths: paths.slice((page - 1) * pathsShown, page * pathsShown),
      next_page: paths.length > page * pathsShown ? page + 1 : undefined,
      warning: truncated ? 'The repository is too large for GitHub to list whole.' : undefined,
    };
  },
});

const download = defineTool({
  name: 'github_download_file',
  description: "Copy a repository's file into the chat's workspace.",
  rare: true,
  input: field.inRepo.extend({ path: field.path, ref: at }),
  source,
  serial: true,
  effect: 'local',
  summarize: (input) => about(`Download ${input.path} from`)(input),
  async stage({ repo, path, ref }, context) {
    const github = await openGithub(context);
    const found = await github.read((rest) => rest.repos.getContent({ ...repo, path, ref }));
    if (Array.isArray(found)) throw new ToolError(`${path} is a folder.`);
    return stageDownload(context, found.name, await bytesOf(github, repo, found));
  },
});

export const fileTools = [get, tree, download];
