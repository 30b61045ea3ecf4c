// A cloud of pairs of returns.

import { roundPercent } from "../format.js";
import { dots, rule } from "./marks.js";
import { plot } from "./plot.js";
import { extent, numberAxis } from "./scales.js";

export function scatter(pairs, { description, xTitle, yTitle, kind, height = 220 }) {
  const axis = (side, title) => ({
    ...numberAxis(extent([0, ...pairs.map((pair) => pair[side])], 0.05), roundPercent),
    title,
  });
  const [x, y] = [axis(0, xTitle), axis(1, yTitle)];
  const marks = (toX, toY) => [
    rule("axis", toX(0), toY(y.domain[0]), toX(0), toY(y.domain[1])),
    rule("axis", toX(x.domain[0]), toY(0), toX(x.domain[1]), toY(0)),
    dots(
      kind,
      pairs.map(([first, second]) => [toX(first), toY(second)]),
    ),
  ];
  return plot({ description, height, x, y, marks });
}
