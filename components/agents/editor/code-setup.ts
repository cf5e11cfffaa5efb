import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdownLanguage } from '@codemirror/lang-markdown';
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml';
import { HighlightStyle, LanguageSupport, syntaxHighlighting } from '@codemirror/language';
import { lintGutter } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import type { Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { KindName } from '@/lib/core/definitions/views';
import { kindWords } from '../kinds';

const highlights = HighlightStyle.define([
  { tag: [tags.propertyName, tags.link, tags.url], color: 'var(--info)' },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: 'var(--muted-foreground)' },
  { tag: [tags.monospace, tags.labelName], color: 'var(--primary)' },
  { tag: [tags.heading, tags.strong], fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

// The page's own variables make one theme serve for light and dark.
const raised = { color: 'var(--foreground)', background: 'var(--muted)' };
const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: '2px solid var(--primary)', outlineOffset: '-2px' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '1.6' },
  '.cm-content': { padding: '10px 8px 10px 0', caretColor: 'var(--foreground)' },
  '.cm-gutters': { color: 'var(--muted-foreground)', background: 'transparent', border: 'none' },
  '.cm-panels, .cm-tooltip': { ...raised, borderColor: 'var(--border)', zIndex: '5' },
  '.cm-tooltip': { maxWidth: 'min(28rem, 90vw)' },
  '.cm-button, .cm-textfield': { ...raised, borderColor: 'var(--input)', borderRadius: '6px' },
  '.cm-panel.cm-search [name=close]': { color: 'var(--foreground)' },
  '.cm-searchMatch': { background: 'var(--warning-soft)' },
  '.cm-searchMatch-selected': { outline: '1px solid var(--warning)' },
  '.cm-lintRange-error': { backgroundColor: 'var(--danger-soft)' },
});

/** Tab is left alone, so that the keyboard can leave the editor. */
export function codeSetup(kind: KindName): Extension {
  return [
    kind === 'agent' ? yaml() : yamlFrontmatter({ content: new LanguageSupport(markdownLanguage) }),
    syntaxHighlighting(highlights),
    lineNumbers(),
    lintGutter(),
    history(),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': kindWords[kind].format, tabindex: '0' }),
    theme,
  ];
}
