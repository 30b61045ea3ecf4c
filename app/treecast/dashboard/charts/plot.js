// The frame of every chart: axes, a grid, and optionally a cursor.

import { html, svg } from "../dom.js";
import { responsive, textWidth } from "./canvas.js";
import { addCursor } from "./cursor.js";
import { label, rule } from "./marks.js";
import { linear } from "./scales.js";

const PIXELS_PER_TICK = { x: 90, y: 48 };

/**
 * `x` and `y` are axes, with an optional `title`. `marks(toX, toY)` gives what is drawn.
 * `description` is what a screen reader says. For `cursor`, see `addCursor`.
 */
export function plot({ description, height, x, y, marks, cursor }) {
  return responsive(html("div.chart", { style: { height: `${height}px` } }), (width) => {
    const [top, bottom] = [y.title ? 24 : 8, height - (x.title ? 40 : 24)];
    const yTicks = y.ticks(Math.max(2, (bottom - top) / PIXELS_PER_TICK.y), width);
    const left = Math.max(12, ...yTicks.map(([, text]) => textWidth(text))) + 10;
    const right = width - 6;
    const [toX, toY] = [linear(x.domain, [left, right]), linear(y.domain, [bottom, top])];
    const drawing = svg(
      "svg",
      { width, height, role: "img", "aria-label": description },
      yTicks.map(([value, text]) => [
        rule("gridline", left, toY(value), right, toY(value)),
        label("tick.end", left - 8, toY(value), text),
      ]),
      rule("axis", left, bottom, right, bottom),
      x.ticks(Math.max(2, (right - left) / PIXELS_PER_TICK.x)).map(([value, text]) => {
        const half = textWidth(text) / 2;
        const middle = Math.min(Math.max(toX(value), half), width - half);
        return [
          rule("axis", toX(value), bottom, toX(value), bottom + 4),
          label("tick.middle", middle, bottom + 14, text),
        ];
      }),
      y.title && label("tick", 0, 7, y.title),
      x.title && label("tick.end", right, height - 7, x.title),
      marks(toX, toY),
    );
    return [drawing, cursor && addCursor(drawing, cursor, { toX, top, bottom, width })];
  });
}
