import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import type { ChangeSpec, Text } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { CircleAlert, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { Card } from '@/components/ui/card';
import type { KindName, Problem } from '@/lib/core/definitions/views';
import { kindWords } from '../kinds';
import { codeSetup } from './code-setup';
import type { Check } from './use-check';

interface SourceProps {
  kind: KindName;
  text: string;
  onChange: (text: string) => void;
  check: Check;
  className?: string;
}

/** Only what differs is replaced, so that the cursor and the scroll position stay. */
function changeBetween(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let from = 0;
  while (from < shorter && before[from] === after[from]) from += 1;
  let tail = 0;
  while (tail < shorter - from && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  return { from, to: before.length - tail, insert: after.slice(from, after.length - tail) };
}

function diagnosticOf(doc: Text, { line, severity, message }: Problem): Diagnostic {
  const { from, to } = doc.line(Math.min(line ?? 1, doc.lines));
  return { from, to, severity, message };
}

export function Source({ kind, text, onChange, check, className }: SourceProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const currentText = useEffectEvent(() => text);
  const report = useEffectEvent(onChange);
  const { problems, isCurrent, failure } = check;

  useLayoutEffect(() => {
    const view = new EditorView({
      doc: currentText(),
      parent: parent.current ?? undefined,
      extensions: [
        codeSetup(kind),
        EditorView.updateListener.of(({ transactions, docChanged, state }) => {
          const isOurs = transactions.every((one) => one.isUserEvent('input.form'));
          if (docChanged && !isOurs) report(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [kind]);

  useLayoutEffect(() => {
    const shown = editor.current?.state.doc.toString() ?? text;
    if (shown === text) return;
    editor.current?.dispatch({ changes: changeBetween(shown, text), userEvent: 'input.form' });
  }, [text]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !isCurrent) return;
    const diagnostics = problems.map((problem) => diagnosticOf(view.state.doc, problem));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [problems, isCurrent]);

  function goTo(problem: Problem): void {
    const view = editor.current;
    if (!view) return;
    const anchor = diagnosticOf(view.state.doc, problem).to;
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.focus();
  }

  return (
    <Card className={className}>
      <h2 className="border-b px-4 py-3 font-semibold">{kindWords[kind].format}</h2>
      <div ref={parent} className="isolate min-h-0 flex-1 font-mono text-base sm:text-[13px]" />
      <div aria-live="polite" className="max-h-40 shrink-0 overflow-y-auto border-t p-1 text-xs">
        {(failure || problems.length === 0) && (
          <p className="px-3 py-1.5 text-muted-foreground">
            {failure ? `The text could not be checked. ${failure}` : 'No problems.'}
          </p>
        )}
        <ul aria-label="Problems">
          {problems.map((problem, index) => (
            <li key={index}>
              <button
                type="button"
                className="flex w-full gap-2 rounded-md px-3 py-1.5 text-left wrap-anywhere -outline-offset-2 hover:bg-muted [&_svg]:mt-px [&_svg]:size-3.5 [&_svg]:shrink-0"
                onClick={() => goTo(problem)}
              >
                {problem.severity === 'error' ? (
                  <CircleAlert role="img" aria-label="Error" className="text-danger" />
                ) : (
                  <TriangleAlert role="img" aria-label="Warning" className="text-warning" />
                )}
                {problem.line !== null && `Line ${problem.line}: `}
                {problem.message}
              </button>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
