import type { Cards } from '@/components/chat/result-card';
import { DocumentCard } from '@/components/documents/document-card';
import { EditCard, GlobCard, GrepCard, ReadCard, WriteCard } from './file-cards';
import { RunCard } from './run-card';

export const sandboxCards: Cards = {
  run_python: RunCard,
  run_bash: RunCard,
  file_read: ReadCard,
  file_write: WriteCard,
  file_edit: EditCard,
  grep: GrepCard,
  glob: GlobCard,
  generate_document: DocumentCard,
};
