import { FileOutput, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '@/components/format';
import { Aside, Heading, rowClasses } from '@/components/sandbox/parts';
import { Card } from '@/components/ui/card';
import { generatedSchema } from '@/lib/capabilities/documents/input';
import type { CallState } from '@/lib/core/journal/state';

/** The chat shows the file itself. This shows its warnings, whether or not the model passes them on. */
export function DocumentCard({ call }: { call: CallState }): ReactNode {
  const result = generatedSchema.safeParse(call.result?.output).data;
  if (!result) return null;
  return (
    <Card>
      <div className={rowClasses}>
        <Heading icon={FileOutput} title="Made a document" subject={result.path}>
          {result.pages !== undefined && <Aside>{plural(result.pages, 'page')}</Aside>}
        </Heading>
      </div>
      {result.warnings?.map((warning) => (
        <p key={warning} className="flex gap-2.5 border-t px-3.5 py-2 text-[13px] wrap-anywhere">
          <TriangleAlert className="mt-0.5 size-3.5 shrink-0 text-warning" />
          {warning}
        </p>
      ))}
    </Card>
  );
}
