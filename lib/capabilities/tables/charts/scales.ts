export interface Tick {
  value: number;
  label: string;
}

export interface Scale {
  least: number;
  most: number;
  ticks: Tick[];
}

const hour = 3_600_000;
const day = 24 * hour;
const clockSteps = [1 / 3600, 1 / 240, 1 / 60, 1 / 12, 1 / 4, 1, 3, 6, 12, 24, 48, 168, 336].map(
  (hours) => Math.round(hours * hour),
);
const monthSteps = [1, 2, 3, 6, 12, 24, 60, 120, 300, 600, 1200, 6000, 24_000];

/** Round ticks that take in every value. */
export function numberScale(
  values: number[],
  format: { percent?: boolean; plain?: boolean },
): Scale {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (high - low <= Math.abs(high) * 1e-12)
    [low, high] = [Math.min(0, low), Math.max(0, high) || 1];
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const nice = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const step = values.every(Number.isInteger) && !format.percent ? Math.max(1, nice) : nice;
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const formatter = new Intl.NumberFormat('en-US', {
    style: format.percent ? 'percent' : 'decimal',
    notation: notationOf(step, 5000),
    maximumSignificantDigits: 12,
    useGrouping: !format.plain,
  });
  const ticks = Array.from({ length: last - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: formatter.format(value || 0) };
  });
  return { least: first * step, most: last * step, ticks };
}

/** Ticks on the starts of hours, days, months or years, never finer than the data. */
export function timeScale(times: number[]): Scale {
  const [least, most] = [Math.min(...times), Math.max(...times)];
  const isDaily = times.every((time) => time % day === 0);
  const isMonthly = isDaily && times.every((time) => new Date(time).getUTCDate() === 1);
  const step = clockSteps.find((one) => (most - least) / one <= 7 && (!isDaily || one >= day));
  const ticks = step && !isMonthly ? clockTicks(least, most, step) : monthTicks(least, most);
  return { least, most, ticks };
}

function clockTicks(least: number, most: number, step: number): Tick[] {
  const unit = Math.min(step, day);
  const ticks: Tick[] = [];
  for (let value = Math.ceil(least / unit) * unit; value <= most; value += step) {
    const isFirst = ticks.length === 0;
    const date = spell(value, {
      month: 'short',
      day: 'numeric',
      year: isFirst && step >= day ? 'numeric' : undefined,
    });
    const clock = new Date(value).toISOString().slice(11, step < 60_000 ? 19 : 16);
    if (step >= day || value % day === 0) ticks.push({ value, label: date });
    else ticks.push({ value, label: isFirst ? `${date} ${clock}` : clock });
  }
  return ticks;
}

function monthTicks(least: number, most: number): Tick[] {
  const indexOf = (time: number): number =>
    new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth();
  const [first, last] = [indexOf(least), indexOf(most)];
  const step = monthSteps.find((one) => (last - first) / one <= (one === 1 ? 11 : 8)) ?? 24_000;
  const ticks: Tick[] = [];
  for (let month = Math.ceil(first / step) * step; month <= last; month += step) {
    const value = new Date(0).setUTCFullYear(Math.floor(month / 12), month % 12);
    if (value < least) continue;
    const year = ticks.length === 0 || month % 12 === 0 ? 'numeric' : undefined;
    ticks.push({ value, label: spell(value, { year, month: step < 12 ? 'short' : undefined }) });
  }
  return ticks;
}

function spell(time: number, parts: Intl.DateTimeFormatOptions): string {
  return new Date(time).toLocaleDateString('en-US', { ...parts, timeZone: 'UTC' });
}

/** A value as it is written beside its bar or slice. */
export function formatValue(value: number, percent = false): string {
  const size = Math.abs(value);
  if (!percent && size >= 1000 && size < 1e7) return Math.round(value).toLocaleString('en-US');
  return new Intl.NumberFormat('en-US', {
    style: percent ? 'percent' : 'decimal',
    notation: notationOf(size, 1e7),
    maximumSignificantDigits: percent || size >= 1e7 ? 3 : 4,
  }).format(value);
}

function notationOf(size: number, compactFrom: number): Intl.NumberFormatOptions['notation'] {
  if (size >= 1e15 || (size > 0 && size < 1e-6)) return 'scientific';
  return size >= compactFrom ? 'compact' : 'standard';
}

/** Where a value falls between two pixels. */
export function project(
  { least, most }: Scale,
  from: number,
  to: number,
): (value: number) => number {
  if (least === most) return () => (from + to) / 2;
  return (value) => from + ((value - least) / (most - least)) * (to - from);
}
