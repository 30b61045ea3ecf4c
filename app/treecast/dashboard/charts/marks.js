// Lines, bands and dots, from points in pixels. Each is one path, however many points it has.

import { svg } from "../dom.js";

const at = ([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`;
const known = (points) => points.filter(([x, y]) => Number.isFinite(x) && Number.isFinite(y));

/** Of the points in each column of pixels, only the first, lowest, highest and last can show. */
function visible(points) {
  const columns = Map.groupBy(known(points), ([x]) => Math.round(x));
  return [...columns.values()].flatMap((column) => {
    if (column.length <= 4) return column;
    const sorted = column.toSorted((a, b) => a[1] - b[1]);
    return [column[0], sorted[0], sorted.at(-1), column.at(-1)];
  });
}

const through = (points) => (points.length ? `M${points.map(at).join("L")}h0` : "");

export const line = (kind, points) => svg(`path.line.${kind}`, { d: through(visible(points)) });

export const band = (kind, lower, upper) =>
  svg(`path.band.${kind}`, { d: through([...visible(lower), ...visible(upper).reverse()]) });

export function dots(kind, points) {
  const distinct = new Set(known(points).map(([x, y]) => `M${Math.round(x)},${Math.round(y)}h0`));
  return svg(`path.dots.${kind}`, { d: [...distinct].join("") });
}

export const rule = (kind, x1, y1, x2, y2) => svg(`line.${kind}`, { x1, y1, x2, y2 });

export const label = (kind, x, y, text) => svg(`text.${kind}`, { x, y }, text);
