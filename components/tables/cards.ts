import type { Cards } from '@/components/chat/result-card';

export const tablesCards: Cards = {};
