// Small bars for the cells of a table.

import { svg } from "../dom.js";
import { rule } from "./marks.js";
import { linear } from "./scales.js";

const frame = (...marks) => svg("svg.bar-cell", { "aria-hidden": "true" }, marks);

/** An interval with its estimate, on a `domain` that the whole column shares. */
export function rangeBar(kind, { lower, upper, estimate }, domain) {
  const scale = linear(domain, [2, 98]);
  const x = (value) => `${scale(value)}%`;
  return frame(
    rule("axis", x(0), 0, x(0), "100%"),
    rule(`range.${kind}`, x(lower), "50%", x(upper), "50%"),
    Number.isFinite(estimate) &&
      svg(`circle.point.${kind}`, { cx: x(estimate), cy: "50%", r: 3.5 }),
  );
}

export const shareBar = (share) =>
  frame(
    rule("range.track", "2%", "50%", "98%", "50%"),
    rule("range.solid.accent", "2%", "50%", `${2 + 96 * share}%`, "50%"),
  );
