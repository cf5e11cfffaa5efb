import type { ChartData, ChartOptions } from './chart';
import { bottomAxis, type Drawing, end, middle, rule, valueFrame, withAxisName } from './frame';
import { formatValue, numberScale, project, type Scale } from './scales';
import { colorOf, colors, element, fit, margin, text, widestOf, width, widthOf, wrap } from './svg';

interface Bar {
  category: number;
  /** Its place among the bars that stand side by side. */
  slot: number;
  from: number;
  to: number;
  fill: string;
}

interface Layout {
  bars: Bar[];
  slots: number;
  scale: Scale;
  /** Each bar's value, or each stack's total. */
  figures: (Bar & { label: string })[];
}

const figureStyle = { fill: colors.ink, 'font-size': 12 };

/** Upright where the names fit under the bars or are periods, and otherwise lying down. */
export function drawBars(data: ChartData, options: ChartOptions, top: number): Drawing {
  const layout = layOut(data, options);
  const room = (width - 110) / data.categories.length - 6;
  const isPeriods = data.categories.every((name) => /^\d[\d\s:/.QWT-]*$/.test(name));
  const fits = data.categories.every((name) => !wrap(name, room).at(-1)?.endsWith('…'));
  const draw = isPeriods || fits ? upright : lying;
  return draw(layout, data, options, top);
}

function layOut({ series, categories }: ChartData, { stacked, percent }: ChartOptions): Layout {
  const stacks = categories.map(() => ({ above: 0, below: 0 }));
  const bars = series.flatMap(({ points }, index) =>
    points.flatMap(({ x, y }) => {
      const stack = stacks[x];
      if (y === null || !stack) return [];
      const side = y < 0 ? 'below' : 'above';
      const from = stacked ? stack[side] : 0;
      stack[side] += y;
      return { category: x, slot: stacked ? 0 : index, from, to: from + y, fill: colorOf(index) };
    }),
  );
  const totals = stacks.some(({ below }) => below < 0)
    ? []
    : stacks.map(({ above }, category) => ({ category, slot: 0, from: 0, to: above, fill: '' }));
  const ends = bars.map(({ to }) => to);
  // A figure under a bar that hangs down needs room above the categories' names.
  const lowest = Math.min(0, ...ends);
  const headroom = lowest < 0 ? lowest - (Math.max(0, ...ends) - lowest) * 0.08 : 0;
  return {
    bars,
    slots: stacked ? 1 : series.length,
    scale: numberScale([0, headroom, ...ends], { percent }),
    figures: (stacked ? totals : bars).map((bar) => ({
      ...bar,
      label: formatValue(bar.to, percent),
    })),
  };
}

function upright(layout: Layout, data: ChartData, options: ChartOptions, top: number): Drawing {
  const { bars, slots, scale, figures } = layout;
  const { marks, left, right, bottom, y } = valueFrame(scale, options.y_label ?? data.yName, top);
  const band = (right - left) / data.categories.length;
  const thickness = Math.min(64, (band * 0.76) / slots);
  const centre = (category: number): number => left + band * (category + 0.5);
  const xOf = (bar: Bar): number => centre(bar.category) + thickness * (bar.slot - slots / 2);
  const gap = thickness > 8 ? 1 : 0;
  for (const bar of bars) {
    const box = { y: Math.min(y(bar.from), y(bar.to)), height: Math.abs(y(bar.to) - y(bar.from)) };
    marks.push(
      element('rect', { x: xOf(bar) + gap, width: thickness - 2 * gap, ...box, fill: bar.fill }),
    );
  }
  if (figures.every(({ label }) => widthOf(label, 12) <= (slots > 1 ? thickness : band - 4))) {
    for (const bar of figures) {
      const level = y(bar.to) + (bar.to < 0 ? 15 : -6);
      marks.push(text(bar.label, xOf(bar) + thickness / 2, level, { ...middle, ...figureStyle }));
    }
  }

  const names = data.categories.map((name) =>
    wrap(name, (width - 110) / data.categories.length - 6),
  );
  if (
    names.some(
      (lines) => lines.at(-1)?.endsWith('…') || (lines[1] && /^\d[\d-]*$/.test(lines.join(''))),
    )
  ) {
    const ticks = data.categories.map((label, value) => ({ value, label }));
    const axis = bottomAxis(ticks, centre, options.x_label, bottom);
    return { marks: [...marks, ...axis.marks], bottom: axis.bottom };
  }
  const labels = names.flatMap((lines, category) =>
    lines.map((line, index) => text(line, centre(category), bottom + 20 + index * 16, middle)),
  );
  const depth = Math.max(...names.map((lines) => lines.length)) * 16 + 8;
  return withAxisName({ marks: [...marks, ...labels], bottom: bottom + depth }, options.x_label);
}

function lying(layout: Layout, data: ChartData, options: ChartOptions, start: number): Drawing {
  const { bars, slots, scale, figures } = layout;
  const names = data.categories.map((name) => fit(name, 230));
  const top = start + (options.x_label ? 24 : 4);
  const left = margin + widestOf(names) + 8;
  const room = widestOf(figures.map(({ label }) => label)) + 6;
  const x = project(scale, left + (scale.least < 0 ? room / 2 : 0), width - margin - room);
  const thickness = slots > 1 ? 14 : 18;
  const band = thickness * slots + 10;
  const bottom = top + band * names.length;
  const yOf = (bar: Bar): number => top + band * bar.category + 5 + thickness * bar.slot;

  const marks = [
    ...scale.ticks.map(({ value }) => rule(x(value), top, x(value), bottom, value === 0)),
    ...names.map((name, index) => text(name, left - 8, top + band * (index + 0.5) + 4, end)),
    ...bars.map((bar) => {
      const box = { x: Math.min(x(bar.from), x(bar.to)), width: Math.abs(x(bar.to) - x(bar.from)) };
      return element('rect', { ...box, y: yOf(bar), height: thickness - 1, fill: bar.fill });
    }),
    ...figures.map((bar) => {
      const style = bar.to < 0 ? { ...end, ...figureStyle } : figureStyle;
      return text(
        bar.label,
        x(bar.to) + (bar.to < 0 ? -5 : 5),
        yOf(bar) + thickness / 2 + 4,
        style,
      );
    }),
  ];
  if (options.x_label)
    marks.push(text(fit(options.x_label, width - 2 * margin), margin, start + 12));
  const axis = bottomAxis(scale.ticks, x, options.y_label ?? data.yName, bottom);
  return { marks: [...marks, ...axis.marks], bottom: axis.bottom };
}
