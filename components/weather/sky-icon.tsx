import {
  Cloud,
  CloudDrizzle,
  CloudFog,
  CloudLightning,
  CloudMoon,
  CloudRain,
  CloudSnow,
  CloudSun,
  type LucideIcon,
  Moon,
  Sun,
  Thermometer,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { conditions, type Sky } from '@/lib/capabilities/weather/report';

const icons: Record<Sky, [day: LucideIcon, night?: LucideIcon]> = {
  clear: [Sun, Moon],
  partly: [CloudSun, CloudMoon],
  cloud: [Cloud],
  fog: [CloudFog],
  drizzle: [CloudDrizzle],
  rain: [CloudRain],
  snow: [CloudSnow],
  thunder: [CloudLightning],
};

const iconsByName = new Map([...conditions.values()].map(({ name, sky }) => [name, icons[sky]]));

interface SkyIconProps {
  name: string;
  isDay?: boolean;
  className: string;
}

export function SkyIcon({ name, isDay = true, className }: SkyIconProps): ReactNode {
  const [day = Thermometer, night = day] = iconsByName.get(name) ?? [];
  const Icon = isDay ? day : night;
  return <Icon className={className} />;
}
