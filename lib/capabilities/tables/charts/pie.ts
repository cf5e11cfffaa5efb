import type { ChartData, ChartOptions } from './chart';
import { type Drawing, end } from './frame';
import { formatValue } from './scales';
import { colorOf, colors, element, fit, margin, round, text, widestOf, width } from './svg';

const radius = 130;
const lineHeight = 28;

/** The slices are named in a list beside the pie, where no two labels can collide. */
export function drawPie(data: ChartData, { percent }: ChartOptions, top: number): Drawing {
  const values = data.series[0]?.points.map(({ y }) => y ?? 0) ?? [];
  const total = values.reduce((sum, value) => sum + value, 0);
  const [cx, cy] = [margin + radius + 8, top + radius + 8];
  const rim = (share: number): string => {
    const angle = share * 2 * Math.PI;
    return `${round(cx + radius * Math.sin(angle))},${round(cy - radius * Math.cos(angle))}`;
  };
  const figures = values.map((value) => formatValue(value, percent));
  const left = cx + radius + 40;
  const right = width - margin;
  const room = right - left - 100 - widestOf(figures);

  let reached = 0;
  const marks = values.flatMap((value, index) => {
    const share = value / total;
    // In two halves, since an arc that ends where it starts is not drawn.
    const arcs = [0.5, 1].map(
      (part) => `A${radius},${radius} 0 0 1 ${rim(reached + share * part)}`,
    );
    const outline = `M${share < 1 ? `${cx},${cy}L` : ''}${rim(reached)}${arcs.join('')}Z`;
    reached += share;
    const fill = colorOf(index);
    const level = cy + (index - (values.length - 1) / 2) * lineHeight + 4;
    return [
      element('path', { d: outline, fill, stroke: '#ffffff', 'stroke-width': 1.5 }),
      element('rect', { x: left, y: level - 10, width: 11, height: 11, rx: 2, fill }),
      text(fit(data.categories[index] ?? '', room), left + 20, level, { fill: colors.ink }),
      text(figures[index] ?? '', right - 64, level, { ...end, fill: colors.ink }),
      text(`${(share * 100).toFixed(1)}%`, right, level, end),
    ];
  });
  return { marks, bottom: cy + radius + 4 };
}
