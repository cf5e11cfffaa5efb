import type { ChartData, ChartOptions, Series } from './chart';
import { bottomAxis, type Drawing, valueFrame } from './frame';
import { numberScale, project, type Scale, timeScale } from './scales';
import { colorOf, element, round } from './svg';

interface Point {
  x: number;
  y: number;
  /** Where its area starts. */
  base: number;
}

const maxDottedPoints = 31;
const stroke = { fill: 'none', 'stroke-width': 2, 'stroke-linejoin': 'round' };

/** Line, area and scatter charts. */
export function drawLines(data: ChartData, options: ChartOptions, top: number): Drawing {
  const { type, percent } = options;
  const isStacked = type === 'area' && options.stacked;
  const series = isStacked ? stack(data.series) : data.series.map(runsOf);
  const all = series.flat(2);
  const heights = [...new Set(all.map((point) => point.y))];
  // An area's size is its meaning, and a line near zero should show that it is.
  const isNearZero = Math.min(...heights) < Math.max(...heights) / 3;
  const scale = numberScale(type === 'area' || isNearZero ? [0, ...heights] : heights, { percent });
  const frame = valueFrame(scale, options.y_label ?? data.yName, top);
  const across = acrossScale(data, type === 'scatter');
  const x = project(across, frame.left + 12, frame.right - 12);
  const at = (value: number, height: number): string =>
    `${round(x(value))},${round(frame.y(height))}`;

  const marks = series.flatMap((runs, index) =>
    runs.flatMap((run) => {
      const color = colorOf(index);
      const dots = (r: number, opacity?: string): string[] =>
        run.map((point) =>
          element('circle', {
            cx: x(point.x),
            cy: frame.y(point.y),
            r,
            fill: color,
            'fill-opacity': opacity,
          }),
        );
      if (type === 'scatter') return dots(all.length > 500 ? 2.2 : 4, '0.65');
      const points = run.map((point) => at(point.x, point.y)).join(' ');
      const floor = run.map((point) => at(point.x, point.base)).toReversed();
      const area = {
        points: `${points} ${floor.join(' ')}`,
        'fill-opacity': isStacked ? '0.7' : '0.16',
      };
      const isDotted =
        run.length === 1 || (type === 'line' && runs.flat().length <= maxDottedPoints);
      return [
        ...(type === 'area' ? [element('polygon', { ...area, fill: color })] : []),
        element('polyline', { points, ...stroke, stroke: color }),
        ...(isDotted ? dots(3) : []),
      ];
    }),
  );
  const name = options.x_label ?? (data.axis === 'number' ? data.xName : undefined);
  const axis = bottomAxis(across.ticks, x, name, frame.bottom);
  return { marks: [...frame.marks, ...marks, ...axis.marks], bottom: axis.bottom };
}

function acrossScale({ axis, categories, series }: ChartData, isRounded: boolean): Scale {
  if (axis === 'category') {
    const ticks = categories.map((label, value) => ({ value, label }));
    return { least: -0.25, most: categories.length - 0.75, ticks };
  }
  const places = placesOf(series);
  if (axis === 'time') return timeScale(places);
  const plain = places.every((place) => Number.isInteger(place) && place > 1000 && place < 3000);
  const scale = numberScale(places, { plain });
  if (isRounded || places.length < 2) return scale;
  const [least, most] = [Math.min(...places), Math.max(...places)];
  return { least, most, ticks: scale.ticks.filter(({ value }) => value >= least && value <= most) };
}

function placesOf(series: Series[]): number[] {
  const places = new Set(series.flatMap(({ points }) => points.map(({ x }) => x)));
  return [...places].toSorted((one, other) => one - other);
}

/** A NULL breaks the line, where joining its neighbours would invent a value. */
function runsOf({ points }: Series): Point[][] {
  const runs: Point[][] = [[]];
  for (const { x, y } of points) {
    if (y === null) runs.push([]);
    else runs.at(-1)?.push({ x, y, base: 0 });
  }
  return runs.filter((run) => run.length > 0);
}

function stack(series: Series[]): Point[][][] {
  const places = placesOf(series);
  const reached = new Map<number, number>();
  return series.map(({ points }) => {
    const own = new Map(points.map(({ x, y }) => [x, y]));
    const run = places.map((x) => {
      const base = reached.get(x) ?? 0;
      const y = base + (own.get(x) ?? 0);
      reached.set(x, y);
      return { x, y, base };
    });
    return [run];
  });
}
