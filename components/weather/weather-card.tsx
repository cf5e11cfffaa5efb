import { MapPin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { choiceSchema, type Report, reportSchema } from '@/lib/capabilities/weather/report';
import type { CallState } from '@/lib/core/journal/state';
import { SkyIcon } from './sky-icon';

function rounded(value: number | null, unit: string): string {
  return value === null ? '–' : `${Math.round(value)}${unit}`;
}

/** A chance that is too small to plan for is left out. */
function chance(percent: number | null): string {
  return percent !== null && percent >= 10 ? rounded(percent, '%') : '';
}

export function WeatherCard({ call }: { call: CallState }): ReactNode {
  const report = reportSchema.safeParse(call.result?.output).data;
  if (report) return <ReportCard report={report} />;
  const places = choiceSchema.safeParse(call.result?.output).data?.places;
  if (!places) return null;
  return (
    <Card className="space-y-1 px-3.5 py-2.5">
      <p className="font-medium">Several places have that name</p>
      {places.map((place) => (
        <p key={place} className="flex items-center gap-2 text-[13px] text-muted-foreground">
          <MapPin className="size-3.5 shrink-0" />
          {place}
        </p>
      ))}
    </Card>
  );
}

function ReportCard({ report }: { report: Report }): ReactNode {
  const { place, not, now, hours, days, units } = report;
  return (
    <Card role="group" aria-label={`Weather in ${place}`} className="divide-y tabular-nums">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 p-3.5">
        <p className="flex items-center gap-3 text-3xl font-semibold tracking-tight">
          <SkyIcon
            name={now.conditions}
            isDay={now.is_day}
            className="size-9 stroke-[1.5] text-primary"
          />
          {rounded(now.temperature, units.temperature)}
        </p>
        <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
          <p className="font-medium">{place}</p>
          <p className="text-[13px] text-muted-foreground">
            {now.conditions} at {now.time.slice(11)} · feels like {rounded(now.feels_like, '°')} ·
            wind {rounded(now.wind, ` ${units.wind}`)} · humidity{' '}
            {rounded(now.humidity_percent, '%')}
          </p>
        </div>
      </div>
      <ol aria-label="The next hours" className="flex px-1.5 py-2 text-center text-xs">
        {hours.map(({ time, temperature, precipitation_percent: percent }) => (
          <li key={time} className="flex-1 even:hidden">
            <p className="text-muted-foreground">{time.slice(11)}</p>
            <p className="text-sm font-medium">{rounded(temperature, '°')}</p>
            <p className="text-info">{chance(percent)}</p>
          </li>
        ))}
      </ol>
      <Days days={days} />
      <p className="px-3.5 py-2 text-xs text-muted-foreground">
        {not && `Not ${not.join('; ')}. `}Percentages are the chance of rain or snow. Data by{' '}
        <a href="https://open-meteo.com/" target="_blank" rel="noreferrer" className="underline">
          Open-Meteo
        </a>
        .
      </p>
    </Card>
  );
}

function Days({ days }: Pick<Report, 'days'>): ReactNode {
  const all = days.flatMap(({ low, high }) => [low ?? [], high ?? []].flat());
  const [coldest, warmest] = [Math.min(...all), Math.max(...all)];
  const share = (degrees: number): string => `${(degrees / (warmest - coldest || 1)) * 100}%`;
  const format = { weekday: 'short', day: 'numeric', timeZone: 'UTC' } as const;
  return (
    <ol aria-label="The next days" className="px-3.5 py-1.5 text-[13px]">
      {days.map(({ date, conditions, low, high, precipitation_percent: percent }) => (
        <li key={date} className="flex items-center gap-2 py-1">
          <span className="w-12 shrink-0 font-medium">
            {new Date(date).toLocaleDateString('en-GB', format)}
          </span>
          <SkyIcon name={conditions} className="size-4 shrink-0 text-muted-foreground" />
          <span className="min-w-0 flex-1 truncate" title={conditions}>
            {conditions}
          </span>
          <span className="text-xs text-info">{chance(percent)}</span>
          <span className="w-7 text-right text-muted-foreground">{rounded(low, '°')}</span>
          <span aria-hidden className="relative h-1.5 w-1/5 rounded-full bg-muted max-sm:hidden">
            {low !== null && high !== null && (
              <span
                className="absolute inset-y-0 min-w-1.5 rounded-full bg-primary/70"
                style={{ left: share(low - coldest), right: share(warmest - high) }}
              />
            )}
          </span>
          <span className="w-7 text-right font-medium">{rounded(high, '°')}</span>
        </li>
      ))}
    </ol>
  );
}
