import { drawBars } from './bars';
import type { ChartData, ChartOptions } from './chart';
import type { Drawing } from './frame';
import { drawLines } from './lines';
import { drawPie } from './pie';
import * as svg from './svg';

const painters = {
  bar: drawBars,
  line: drawLines,
  area: drawLines,
  scatter: drawLines,
  pie: drawPie,
};
const fonts =
  "Inter, 'Helvetica Neue', Arial, 'Liberation Sans', 'Noto Sans', 'DejaVu Sans', sans-serif";
const titleSize = 17;

/** Plain shapes and text on white, with no style sheet, so that PDF and DOCX draw it as a browser does. */
export function drawChart(data: ChartData, options: ChartOptions): string {
  const { width, margin, colors, element } = svg;
  const lines = svg.wrap(options.title, width - 2 * margin, titleSize + 1);
  const style = { 'font-size': titleSize, 'font-weight': 600, fill: colors.ink };
  const title = lines.map((line, index) => svg.text(line, margin, margin + 13 + index * 23, style));
  const legend = drawLegend(data, margin + lines.length * 23 + 6);
  const plot = painters[options.type](data, options, legend.bottom);
  const height = Math.ceil(plot.bottom + margin - 6);
  const root = {
    xmlns: 'http://www.w3.org/2000/svg',
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    role: 'img',
    'font-family': fonts,
    'font-size': svg.fontSize,
    fill: colors.quiet,
  };
  const parts = [
    element('title', {}, svg.escapeXml(options.title)),
    element('rect', { width, height, fill: '#ffffff' }),
    ...title,
    ...legend.marks,
    ...plot.marks,
  ];
  return element('svg', root, `\n${parts.join('\n')}\n`);
}

function drawLegend({ series }: ChartData, top: number): Drawing {
  if (series.length < 2) return { marks: [], bottom: top };
  let [x, y] = [svg.margin, top + 12];
  const marks = series.flatMap(({ name }, index) => {
    const label = svg.fit(name, 260);
    const length = svg.widthOf(label) + 17;
    if (x + length > svg.width - svg.margin) [x, y] = [svg.margin, y + 21];
    const entry = [
      svg.element('rect', { x, y: y - 10, width: 11, height: 11, rx: 2, fill: svg.colorOf(index) }),
      svg.text(label, x + 17, y, { fill: svg.colors.ink }),
    ];
    x += length + 16;
    return entry;
  });
  return { marks, bottom: y + 14 };
}
