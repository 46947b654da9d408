import "uplot/dist/uPlot.min.css";
import { useEffect, useMemo, useRef } from "react";
import UPlot from "uplot";
import type { Chart } from "@/api";
import { useShownTheme } from "@/lib/theme";

const palette = ["--accent-fg", "--ansi-2", "--ansi-5", "--ansi-6", "--ansi-1", "--muted"];
const colourOf = (index: number) => palette[index % palette.length] as string;

function align({ series }: Chart): UPlot.AlignedData {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(([x = 0]) => x)))].sort((a, b) => a - b);
  const columns = series.map(({ points }) => new Map(points.map(([x, y]) => [x, y])));
  return [xs, ...columns.map((ys) => xs.map((x) => ys.get(x) ?? null))];
}

function options(mark: string, count: number): UPlot.Options {
  const css = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const axis = {
    stroke: css("--faint"),
    font: "11px Inter",
    ticks: { show: false },
    grid: { stroke: css("--line"), width: 1 },
  };
  const bars = mark === "bar";
  // Bars of several series stand side by side, each in its share of the space around an x.
  const share = 0.8 / count;
  const barsOf = (index: number) =>
    UPlot.paths.bars?.({
      disp: {
        x0: { unit: 1, values: ({ data }) => Array.from(data[0], (x) => x + (index * share - 0.4) * gap(data[0])) },
        size: { unit: 1, values: ({ data }) => [share * gap(data[0])] },
      },
    });
  const padded: UPlot.Range.Function = ({ data }, min, max) => [min - gap(data[0]) / 2, max + gap(data[0]) / 2];
  const wholeSteps = ({ data }: UPlot) => [1, 2, 5, 10, 20, 50, 100, 500, 5000].map((bars) => bars * gap(data[0]));
  return {
    width: 0,
    height: 0,
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, ...(bars && { range: padded }) },
      y: bars ? { range: (_, min, max) => [Math.min(0, min), Math.max(0, max)] } : {},
    },
    axes: [{ ...axis, size: 24, grid: { show: false }, ...(bars && { incrs: wholeSteps }) }, axis],
    series: [
      {},
      ...Array.from({ length: count }, (_, index) => ({
        stroke: css(colourOf(index)),
        spanGaps: true,
        ...(bars
          ? { width: 0, fill: css(colourOf(index)), paths: barsOf(index), points: { show: false } }
          : { width: 1.5 }),
      })),
    ],
  };
}

function gap(xs: ArrayLike<number>): number {
  const steps = Array.from(xs, (x, index) => (xs[index + 1] ?? Number.POSITIVE_INFINITY) - x);
  return xs.length > 1 ? steps.reduce((a, b) => Math.min(a, b)) : 1;
}

export default function LiveChart({ chart }: { chart: Chart }) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<UPlot>(null);
  const data = useMemo(() => align(chart), [chart]);
  const theme = useShownTheme();
  const { mark, series } = chart;

  // biome-ignore lint/correctness/useExhaustiveDependencies: new data goes through setData; a new theme needs new colours
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const drawn = new UPlot(options(mark, series.length), data, element);
    const observer = new ResizeObserver(() =>
      drawn.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    observer.observe(element);
    plot.current = drawn;
    return () => {
      observer.disconnect();
      drawn.destroy();
    };
  }, [mark, series.length, theme]);
  useEffect(() => plot.current?.setData(data), [data]);

  return (
    <figure className="flex h-full flex-col">
      <figcaption className="flex gap-4 overflow-hidden px-2 text-muted text-sm">
        {series.map(({ name, points }, index) => (
          <span key={name} className="flex items-center gap-1.5 whitespace-nowrap">
            <span className="size-2 rounded-xs" style={{ background: `var(${colourOf(index)})` }} />
            {name} <span className="text-fg tabular-nums">{points.at(-1)?.[1]?.toLocaleString()}</span>
          </span>
        ))}
      </figcaption>
      <div ref={host} role="img" aria-label="Chart from the output" className="min-h-0 flex-1 overflow-hidden" />
    </figure>
  );
}
