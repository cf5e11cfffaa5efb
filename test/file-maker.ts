import { z } from 'zod';
import type { Capability } from '@/lib/core/capability';
import { saveArtifact } from '@/lib/core/files/artifacts';
import { readContent } from '@/lib/core/files/content';
import { readFile } from '@/lib/core/files/workspace';
import { defineTool } from '@/lib/core/tools/tool';

const make = defineTool({
  name: 'make',
  description: 'Makes an artifact.',
  input: z.object({ name: z.string(), text: z.string() }),
  effect: 'local',
  summarize: ({ name }) => `Make ${name}`,
  run: ({ name, text }, context) =>
    saveArtifact(context.tx, context, { name, bytes: Buffer.from(text) }),
});

const read = defineTool({
  name: 'read',
  description: 'Reads a file of the workspace.',
  input: z.object({ path: z.string() }),
  effect: 'read',
  summarize: ({ path }) => `Read ${path}`,
  run: async ({ path }, context) =>
    (await readFile(context.core.db, context, path)).bytes.toString(),
});

/** The least that uses workspaces, artifacts and `inspectFile`. It counts a CSV's lines. */
export const fileMaker: Capability = {
  name: 'maker',
  categories: [{ name: 'maker', delegated: false, tools: [make, read] }],
  async inspectFile({ db }, actor, file) {
    if (file.media_type !== 'text/csv') return undefined;
    const lines = (await readContent(db, actor, file)).toString().split('\n').length;
    return { details: { lines }, note: `It has ${lines} lines.` };
  },
};
