export const chartTypes = ['bar', 'line', 'area', 'scatter', 'pie'] as const;

export interface ChartOptions {
  type: (typeof chartTypes)[number];
  title: string;
  x_label?: string;
  y_label?: string;
  stacked?: boolean;
  /** The values are fractions, to be shown as percentages. */
  percent?: boolean;
}

export interface Series {
  name: string;
  /** `x` is a category's index, a number or a time. A null `y` is a gap. */
  points: { x: number; y: number | null }[];
}

export interface ChartData {
  axis: 'category' | 'number' | 'time';
  categories: string[];
  series: Series[];
  /** The names of the query's columns, for axes that were given no label. */
  xName: string;
  yName: string | undefined;
  /** What was done to the rows to draw them. */
  notes: string[];
}
