import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';
import { defineTool, type ToolContext, ToolError } from '@/lib/core/tools/tool';
import type { Owner } from '@/lib/platform/auth/actor';
import type { Queryable } from '@/lib/platform/db/database';
import { parseInput } from '@/lib/platform/http/input';
import { cutText, cutToTokens } from '@/lib/platform/text';
import { isOwner, lockDocument, viewerOf } from '../access';
import { keptPrivate, titleSchema, urlOf } from '../document';
import { listDocuments } from '../read';
import { roomForResult } from '../room';
import type { DocumentRow } from '../schema';
import { getRevision, pagesCalled, requireWiki } from './read';
import { hasSeen } from './seen';
import { createPage, editPage, withPlainLineEnds } from './write';

const tokensPerListedPage = 50;

/** The user's own page wins over someone else's of the same title. */
async function findPage(
  db: Queryable,
  actor: Owner,
  name: string,
): Promise<DocumentRow | undefined> {
  const pages = await pagesCalled(db, actor, parseInput(titleSchema, name));
  const own = pages.find((page) => isOwner(actor, page));
  if (own || pages.length <= 1) return own ?? pages[0];
  const ids = pages.map(({ id }) => id).join(', ');
  throw new ToolError(`Several pages have this title. Give one of these ids in its place: ${ids}.`);
}

function describe({ id, title, revision }: Pick<DocumentRow, 'id' | 'title' | 'revision'>): object {
  return { ref: id, title, revision, url: urlOf({ id }) };
}

async function listPages(context: ToolContext): Promise<object> {
  const limit = Math.ceil((await roomForResult(context)) / tokensPerListedPage);
  const pages = await listDocuments(context.core.db, viewerOf(context), { kind: 'wiki', limit });
  const note = pages.next_cursor && 'These are the latest. knowledge_search finds the others.';
  return { results: pages.data.map(describe), note: note ?? undefined };
}

export const wikiRead = defineTool({
  name: 'wiki_read',
  description: 'Read a wiki page. With no title, list them.',
  input: z.object({ title: optional(z.string()), offset: optional(z.number().min(0)) }),
  effect: 'read',
  source: 'a document',
  summarize: ({ title }) => (title ? `Read the wiki page “${title}”` : 'List the wiki pages'),
  async run({ title, offset: asked = 0 }, context) {
    if (!title) return listPages(context);
    const { core, actor, record } = context;
    const found = await findPage(core.db, viewerOf(context), title);
    if (!found) throw new ToolError('There is no such page. With no title, wiki_read lists them.');
    const page = requireWiki(found);
    const { content } = await getRevision(core.db, actor, page.id, page.revision);
    const offset = cutText(content, Math.floor(asked)).length;
    const text = cutToTokens(content.slice(offset), await roomForResult(context));
    const end = offset + text.length;
    const passages = [{ ref: page.id, document_id: page.id, title: page.title, page: null }];
    record({ type: 'knowledge_retrieved', payload: { query: null, passages } });
    const part = { characters: content.length, offset, text };
    const next = end < content.length ? { next_offset: end } : {};
    return { results: [{ ...describe(page), visibility: page.visibility, ...next, ...part }] };
  },
});

const writeSchema = z.object({
  title: z.string(),
  content: z.string().describe('Markdown'),
  replace: optional(z.string()).describe('Change only this exact text'),
  append: optional(z.boolean()),
});

/** Adding to a page, or changing text that is quoted exactly, cannot undo an edit unseen. */
function changed(
  latest: string,
  { content, replace, append }: z.infer<typeof writeSchema>,
): string {
  if (!replace) return [latest.trimEnd(), content].filter(Boolean).join('\n\n');
  if (append) throw new ToolError('Give replace or append, not both.');
  const pieces = latest.split(withPlainLineEnds(replace));
  if (pieces.length === 2) return pieces.join(content);
  throw new ToolError(
    `The text to replace is on the page ${pieces.length - 1} times, and must be there once. Read the page, and quote it exactly.`,
  );
}

export const wikiWrite = defineTool({
  name: 'wiki_write',
  description: 'Create a private wiki page, or rewrite one that you have read.',
  input: writeSchema,
  effect: 'local',
  summarize: ({ title }) => `Write to the wiki page “${title}”`,
  async run(input, context) {
    const { tx, actor, turnId, core } = context;
    const writer = { tx, actor, turnId, search: core.search };
    const answer = (page: DocumentRow, content: string, changed_from?: number): object => {
      const { visibility } = page;
      return {
        results: [{ ...describe(page), visibility, characters: content.length, changed_from }],
      };
    };

    const found = await findPage(tx, actor, input.title);
    if (!found) {
      if (input.replace || /^wiki_\w{20}$/.test(input.title)) {
        throw new ToolError('There is no such page.');
      }
      const draft = { title: parseInput(titleSchema, input.title), content: input.content };
      return answer(await createPage(writer, draft, keptPrivate), input.content);
    }

    const page = requireWiki(await lockDocument(tx, actor, found.id));
    const { id, revision } = page;
    const isPartial = Boolean(input.replace || input.append);
    // A model that means "my notes" must not add to a colleague's page that has the same title.
    if (!isOwner(actor, page) && !hasSeen(context, page)) {
      throw new ToolError(
        `Nothing was written: this page is someone else's and others can read it, and you have not seen all of revision ${revision}. Read it with wiki_read first, or use another title for a private page.`,
      );
    }
    if (!isPartial && !hasSeen(context, page)) {
      throw new ToolError(
        `Nothing was written: you have not seen all of revision ${revision} of this page. Read it with wiki_read, to its end, and keep what it says; or use replace or append.`,
      );
    }
    const content = isPartial
      ? changed((await getRevision(tx, actor, id, revision)).content, input)
      : input.content;
    const saved = await editPage(writer, id, { content, revision });
    return answer(saved, content, isPartial ? revision : undefined);
  },
});
