import { ToolError } from '@/lib/core/tools/tool';
import type { Cell, Rows } from '@/lib/platform/sql/rows.mjs';
import type { ChartData, ChartOptions } from './chart';
import { palette } from './svg';

export const chartCaps = { rows: 5000, characters: 2_000_000 };

const maxBars = 60;
const maxSlices = 9;
const isoTime = /^\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:\d\d)?)?)?)?$/;

interface Value {
  x: Cell;
  series: string;
  y: number | null;
}

/** Turns a query's rows into series, or says how the query has to change. */
export function shapeData(result: Rows, { type, stacked }: ChartOptions): ChartData {
  if (result.truncated) {
    throw new ToolError(`A chart takes at most ${chartCaps.rows} rows. Group or sample them.`);
  }
  if (result.rows.length === 0) throw new ToolError('The query gave no rows to draw.');
  const isExtreme = (cell: Cell): boolean =>
    typeof cell === 'number' && cell !== 0 && Math.abs(Math.log10(Math.abs(cell))) > 100;
  if (result.rows.some((row) => row.some(isExtreme))) {
    throw new ToolError(
      'A value is too large or too small to draw. Scale it, or take its logarithm.',
    );
  }
  const { values, yName } = valuesOf(result);
  const axis = type === 'bar' || type === 'pie' ? 'category' : axisOf(values);
  const placed = axis === 'category' ? values : values.filter(({ x }) => x !== null);
  const labelOf = ({ x }: Value): string => String(x ?? '(none)');
  const categories = axis === 'category' ? [...new Set(placed.map(labelOf))] : [];
  const places = new Map(categories.map((label, index) => [label, index]));

  const series = [...Map.groupBy(placed, (value) => value.series)].map(([name, own]) => {
    const points = own.map((value) => {
      const x = axis === 'time' ? timeOf(value.x) : (places.get(labelOf(value)) ?? Number(value.x));
      return { x, y: value.y };
    });
    if (type !== 'scatter' && new Set(points.map(({ x }) => x)).size < points.length) {
      throw new ToolError(`"${result.columns[0]}" repeats a value. GROUP BY it, for one row each.`);
    }
    return { name, points: points.toSorted((one, other) => one.x - other.x) };
  });
  if (series.length > palette.length) {
    throw new ToolError(
      `That makes ${series.length} series, and ${palette.length} can be told apart. Keep the largest, and group the rest as "Other".`,
    );
  }
  if (type === 'bar' && categories.length > maxBars) {
    throw new ToolError(
      `A bar chart has at most ${maxBars} categories. Add a LIMIT, or use a line.`,
    );
  }
  if (stacked && type === 'area' && placed.some(({ y }) => (y ?? 0) < 0)) {
    throw new ToolError('Stacked areas cannot show negative values. Use a bar or line chart.');
  }
  const gaps = values.length - placed.filter(({ y }) => y !== null).length;
  if (gaps === values.length)
    throw new ToolError('Every value is NULL, so there is nothing to draw.');
  const notes = gaps > 0 ? [`NULL values were not drawn: ${gaps}.`] : [];
  const data = { axis, categories, series, xName: result.columns[0] ?? '', yName, notes };
  return type === 'pie' ? slice(data) : data;
}

/** Either a column for each series, or three columns of which the second names the series. */
function valuesOf({ columns, rows }: Rows): { values: Value[]; yName: string | undefined } {
  if (columns.length < 2) throw new ToolError('Select a column of labels, then one of numbers.');
  const numberAt = (row: Cell[], index: number): number | null => {
    const cell = row[index] ?? null;
    if (cell === null || typeof cell === 'number') return cell;
    // Postgres gives a number as text where a double would round it.
    if (/^-?\d+(\.\d+)?$/.test(String(cell)) && String(cell).length > 15) return Number(cell);
    throw new ToolError(`"${columns[index]}" holds ${JSON.stringify(cell)}, which is no number.`);
  };
  if (columns.length === 3 && rows.some((row) => typeof row[1] !== 'number' && row[1] !== null)) {
    const values = rows.map((row) => ({
      x: row[0] ?? null,
      series: String(row[1] ?? '(none)'),
      y: numberAt(row, 2),
    }));
    return { values, yName: columns[2] };
  }
  const names = columns.slice(1);
  if (new Set(names).size < names.length) throw new ToolError('Give each column its own name.');
  const values = names.flatMap((series, index) =>
    rows.map((row) => ({ x: row[0] ?? null, series, y: numberAt(row, index + 1) })),
  );
  return { values, yName: names.length === 1 ? names[0] : undefined };
}

function axisOf(values: Value[]): ChartData['axis'] {
  const given = values.map(({ x }) => x).filter((x) => x !== null);
  if (given.every((x) => typeof x === 'number')) return 'number';
  const isTime = given.every((x) => isoTime.test(String(x)) && Number.isFinite(timeOf(x)));
  return isTime ? 'time' : 'category';
}

/** A time with no zone is drawn as it is written, whatever the server's zone. */
function timeOf(cell: Cell): number {
  const [day, clock] = String(cell).split(/[ T]/);
  if (!clock) return Date.parse(day ?? '');
  const zoned = /[Z+-]/.test(clock) ? clock.replace(/([+-]\d\d)$/, '$1:00') : `${clock}Z`;
  return Date.parse(`${day}T${zoned}`);
}

/** Largest first, with the smallest joined into one. */
function slice(data: ChartData): ChartData {
  const [only, second] = data.series;
  if (!only || second) throw new ToolError('A pie takes two columns: labels and numbers.');
  if (only.points.some(({ y }) => (y ?? 0) < 0) || !only.points.some(({ y }) => y)) {
    throw new ToolError('A pie needs values above zero, and none below. Use a bar chart.');
  }
  const parts = only.points
    .map(({ x, y }) => ({ label: data.categories[x] ?? '', y: y ?? 0 }))
    .toSorted((one, other) => other.y - one.y);
  const notes = [...data.notes];
  if (parts.length > maxSlices) {
    const rest = parts.splice(maxSlices - 1);
    parts.push({ label: `${rest.length} others`, y: rest.reduce((sum, { y }) => sum + y, 0) });
    notes.push(`The ${rest.length} smallest slices were joined into one.`);
  }
  const points = parts.map(({ y }, x) => ({ x, y }));
  const categories = parts.map(({ label }) => label);
  return { ...data, categories, series: [{ name: only.name, points }], notes };
}
