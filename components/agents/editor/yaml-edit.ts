import { Document, isMap, isNode, isScalar, isSeq, type Node, parseDocument, visit } from 'yaml';

export type Value = string | number | string[] | { [key: string]: Value };

const style = { lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false };
const longestFlowList = 80;

/**
 * Sets one key in some YAML, or with `undefined` removes it, and keeps the comments. YAML that does
 * not parse is replaced, so give such text one key at a time.
 */
export function editYaml(source: string, key: string, value: Value | undefined): string {
  const parsed: Document = parseDocument(source, { logLevel: 'error' });
  const isLoose = parsed.errors.length > 0 || !isMap(parsed.contents);
  const document = isLoose ? new Document({}) : parsed;
  if (value !== undefined) {
    document.set(key, merged(document, document.get(key, true), value));
    return document.toString(style);
  }
  const comments = commentsIn(document);
  document.delete(key);
  const isEmpty = !isMap(document.contents) || document.contents.items.length === 0;
  return isEmpty ? comments.map((comment) => `#${comment}\n`).join('') : document.toString(style);
}

function commentsIn(document: Document): string[] {
  const found: (string | null | undefined)[] = [];
  visit(document, { Node: (_, node) => void found.push(node.commentBefore, node.comment) });
  return [...found, document.comment].flatMap((comment) => comment?.split('\n') ?? []);
}

/** The node for a value, made of the old node's parts wherever they still apply. */
function merged(document: Document, old: unknown, value: Value): Node {
  if (Array.isArray(value)) {
    const list = document.createNode(value);
    const kept: unknown[] = isSeq(old) ? old.items : [];
    const items = value.map(
      (item) =>
        kept.find((node) => isScalar(node) && node.value === item) ?? document.createNode(item),
    );
    const isShort = value.join(', ').length <= longestFlowList;
    const flow = kept.length > 0 ? isSeq(old) && old.flow : isShort;
    return inPlaceOf(old, Object.assign(list, { items, flow }));
  }
  if (typeof value !== 'object') return inPlaceOf(old, document.createNode(value));
  const map = isMap(old) ? old : inPlaceOf(old, document.createNode({}));
  if (!isMap(map)) return map;
  for (const [key, inner] of Object.entries(value)) {
    const isNeeded = map.has(key) || !Array.isArray(inner) || inner.length > 0;
    if (isNeeded) map.set(key, merged(document, map.get(key, true), inner));
  }
  return map;
}

function inPlaceOf(old: unknown, node: Node): Node {
  if (!isNode(old)) return node;
  const { comment, commentBefore } = old;
  return Object.assign(node, { comment, commentBefore }, 'anchor' in old && { anchor: old.anchor });
}
