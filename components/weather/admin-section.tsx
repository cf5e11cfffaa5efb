import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card, CardBody, CardHeader } from '@/components/ui/card';
import { readWeatherSettings } from '@/lib/capabilities/weather/settings';
import type { Actor } from '@/lib/platform/auth/actor';
import type { Runtime } from '@/lib/runtime';
import { WeatherForm } from './weather-form';

export async function WeatherAdminSection(props: {
  runtime: Runtime;
  actor: Actor;
}): Promise<ReactNode> {
  const settings = await readWeatherSettings(props.runtime, props.actor.tenantId);
  const { enabled } = settings;
  return (
    <Card id="weather" role="region" aria-label="Weather">
      <CardHeader
        title={
          <>
            Weather <Badge tone={enabled ? 'success' : 'neutral'}>{enabled ? 'On' : 'Off'}</Badge>
          </>
        }
        description="Place names and coordinates go to Open-Meteo. Its free service is for non-commercial use: otherwise give a key, or your own server."
      />
      <CardBody>
        <WeatherForm key={JSON.stringify(settings)} settings={settings} />
      </CardBody>
    </Card>
  );
}
