import type { Cards } from '@/components/chat/result-card';
import { WeatherCard } from './weather-card';

export const weatherCards: Cards = { get_weather: WeatherCard };
