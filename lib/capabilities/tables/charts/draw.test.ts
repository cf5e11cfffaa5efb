import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isToolError } from '@/lib/core/tools/tool';
import type { Cell } from '@/lib/platform/sql/rows.mjs';
import { type ChartOptions, chartTypes } from './chart';
import { shapeData } from './data';
import { drawChart } from './draw';

function draw(rows: Cell[][], given: Partial<ChartOptions> = {}) {
  const options: ChartOptions = { type: 'bar', title: 'Sales', ...given };
  const columns = ['x', 'first', 'second'].slice(0, rows[0]?.length);
  return drawChart(shapeData({ columns, rows, truncated: false }, options), options);
}

function measures(svg: string, shape: string, attribute: string) {
  const pattern = new RegExp(`<${shape} [^>]*\\b${attribute}="([^"]+)"`, 'g');
  return [...svg.matchAll(pattern)].map(([, value]) => Number(value));
}

test('bars start at zero and are as long as their values', () => {
  const [, whole = 0, half] = measures(
    draw([
      ['a', 100],
      ['b', 50],
    ]),
    'rect',
    'height',
  );
  expect(half).toBe(whole / 2);
});

test('a series may be a column, or a name in a column', () => {
  const long = draw(
    [
      ['a', 'first', 1],
      ['a', 'second', 2],
      ['b', 'first', 3],
      ['b', 'second', 4],
    ],
    { y_label: 'y' },
  );
  expect(long).toBe(
    draw(
      [
        ['a', 1, 2],
        ['b', 3, 4],
      ],
      { y_label: 'y' },
    ),
  );
});

test('dates are spaced by time, and a NULL breaks the line', () => {
  const rows = [
    ['2024-01-05', 3],
    ['2024-01-01', 1],
    ['2024-01-02', 2],
    ['2024-01-03', null],
  ];
  const svg = draw(rows, { type: 'line' });
  const [first = 0, second = 0, fifth = 0] = measures(svg, 'circle', 'cx');
  expect((fifth - first) / (second - first)).toBeCloseTo(4, 1);
  expect(svg.match(/<polyline/g)).toHaveLength(2);
});

test('labels stay text, in any script', () => {
  const svg = draw(
    [
      ['<script>&\x01', 1],
      ['東京', 2],
    ],
    { type: 'pie', title: '"><img>' },
  );
  expect(svg).not.toMatch(/<script|<img|\x01/);
  expect(svg).toMatch(/東京.*66\.7%/s);
});

test.each<[Cell[][], Partial<ChartOptions>, string]>([
  [[], {}, 'no rows'],
  [[['a']], {}, 'column of labels'],
  [[['a', 'b']], {}, 'no number'],
  [
    [
      ['a', 1],
      ['a', 2],
    ],
    {},
    'GROUP BY',
  ],
  [[['a', -1]], { type: 'pie' }, 'above zero'],
  [Array.from({ length: 61 }, (_, index) => [index, 1]), {}, 'at most 60'],
  [Array.from({ length: 11 }, (_, index) => ['a', `s${index}`, 1]), {}, '11 series'],
])('rows that cannot be drawn are refused with the cause (%#)', (rows, options, cause) => {
  expect(() => draw(rows, options)).toThrow(cause);
});

test('any rows give a chart with finite coordinates, or a refusal', async () => {
  const value = fc.option(
    fc.oneof(fc.integer({ min: -5, max: 5 }), fc.double({ noNaN: true, noDefaultInfinity: true })),
  );
  const time = fc.date({ min: new Date('1900'), max: new Date('2100'), noInvalidDate: true });
  const labels = [
    fc.constantFrom('a', 'b', '', 'long '.repeat(40)),
    value,
    time.map((date) => date.toISOString()),
  ];
  const rows = fc.oneof(
    ...labels.map((x) => fc.array(fc.tuple<Cell[]>(x, value), { maxLength: 4 })),
  );
  const drawn = fc.property(
    rows,
    fc.constantFrom(...chartTypes),
    fc.boolean(),
    (given, type, stacked) => {
      try {
        expect(draw(given, { type, stacked })).not.toMatch(/NaN|Infinity|undefined/);
      } catch (error) {
        if (!isToolError(error)) throw error;
      }
    },
  );
  await fc.assert(drawn, { seed: 5, numRuns: 200 });
});
