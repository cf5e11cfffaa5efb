import type { Cards } from '@/components/chat/result-card';
import { QueryCard } from '@/components/tables/query-card';
import { ChangeCard, SchemaCard } from './result-cards';

export const databasesCards: Cards = {
  sql_query: QueryCard,
  sql_schema: SchemaCard,
  sql_execute: ChangeCard,
};
