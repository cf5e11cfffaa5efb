import { project, type Scale, type Tick } from './scales';
import { colors, element, fit, margin, text, widestOf, width, widthOf } from './svg';

/** A part of a chart, and where it ends. */
export interface Drawing {
  marks: string[];
  bottom: number;
}

export interface Frame {
  marks: string[];
  left: number;
  right: number;
  bottom: number;
  y: (value: number) => number;
}

const plotHeight = 270;
export const middle = { 'text-anchor': 'middle' };
export const end = { 'text-anchor': 'end' };

export function rule(x1: number, y1: number, x2: number, y2: number, isAxis: boolean): string {
  return element('line', { x1, y1, x2, y2, stroke: isAxis ? colors.axis : colors.grid });
}

/** The vertical axis: its name above it, level, and a line across for each tick. */
export function valueFrame(scale: Scale, name: string | undefined, start: number): Frame {
  const top = start + (name ? 34 : 14);
  const bottom = top + plotHeight;
  const left = margin + Math.min(160, widestOf(scale.ticks.map(({ label }) => label))) + 8;
  const right = width - margin;
  const y = project(scale, bottom, top);
  const marks = scale.ticks.flatMap(({ value, label }) => [
    rule(left, y(value), right, y(value), value === 0),
    text(label, left - 8, y(value) + 4, end),
  ]);
  if (name) marks.push(text(fit(name, right - margin), margin, start + 12));
  return { marks, left, right, bottom, y };
}

/** Labels under the plot, at evenly spaced ticks, as many as fit. Then the axis's name. */
export function bottomAxis(
  ticks: Tick[],
  x: (value: number) => number,
  name: string | undefined,
  top: number,
): Drawing {
  const placed = ticks.map(({ value, label }) => {
    const short = fit(label, 130);
    const half = widthOf(short) / 2;
    return { label: short, half, at: x(value) };
  });
  const every = (stride: number): typeof placed =>
    placed.filter((_, index) => index % stride === 0);
  const overlaps = (shown: typeof placed): boolean =>
    shown.some((tick, index) => {
      const next = shown[index + 1];
      return next && tick.at + tick.half + 6 > next.at - next.half;
    });
  let stride = 1;
  while (overlaps(every(stride))) stride += 1;
  const marks = every(stride).flatMap(({ label, half, at }) => [
    rule(at, top, at, top + 4, true),
    text(label, Math.max(half + 4, Math.min(at, width - half - 4)), top + 20, middle),
  ]);
  return withAxisName({ marks, bottom: top + 24 }, name);
}

export function withAxisName({ marks, bottom }: Drawing, name: string | undefined): Drawing {
  if (!name) return { marks, bottom };
  const label = text(fit(name, width - 2 * margin), width / 2, bottom + 20, middle);
  return { marks: [...marks, label], bottom: bottom + 24 };
}
