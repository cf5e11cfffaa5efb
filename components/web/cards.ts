import type { Cards } from '@/components/chat/result-card';
import { PageCard, SearchCard } from './result-cards';

export const webCards: Cards = { web_search: SearchCard, scrape_url: PageCard };
