import { z } from 'zod';
import { optional } from '@/lib/core/tools/optional';

export const documentLimits = {
  markdownCharacters: 500_000,
  tableFileBytes: 20 * 1024 * 1024,
  images: 50,
  imageBytes: 20 * 1024 * 1024,
  seconds: 90,
  memoryBytes: 1536 * 1024 * 1024,
  atOnce: 2,
};

const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

const sheet = z.object({
  name: optional(z.string().max(200)),
  columns: z.array(z.string()).min(1),
  rows: z.array(z.array(cell)),
});

export const documentSchema = z
  .object({
    format: z.enum(['pdf', 'docx', 'html', 'xlsx', 'csv']),
    filename: optional(z.string().max(200)),
    title: optional(z.string().max(300)),
    markdown: optional(z.string().max(documentLimits.markdownCharacters)).describe(
      'Show a workspace image with ![Caption](chart.svg)',
    ),
    path: optional(z.string().max(2000)).describe('Or a .md, .csv or .tsv file in the workspace'),
    sheets: optional(z.array(sheet).max(50)).describe('Or tables, for xlsx and csv'),
    paper: optional(z.enum(['a4', 'letter'])),
    language: optional(
      z.string().regex(/^[a-z]{2,3}(-[A-Za-z0-9]{2,4})*$/, 'Give a tag such as de or zh-TW'),
    ),
  })
  .refine(
    ({ markdown, path, sheets }) => [markdown, path, sheets?.length].filter(Boolean).length === 1,
    'Give exactly one of markdown, path and sheets',
  );

export type DocumentInput = z.infer<typeof documentSchema>;

/** What the tool returns. Its card reads it by this. */
export const generatedSchema = z.object({
  path: z.string(),
  bytes: z.number(),
  pages: z.number().optional(),
  warnings: z.array(z.string()).optional(),
});
