import type { Cards } from '@/components/chat/result-card';
import { DescribeCard } from './describe-card';
import { QueryCard } from './query-card';

export const tablesCards: Cards = { query_table: QueryCard, describe_table: DescribeCard };
