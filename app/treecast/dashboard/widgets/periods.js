// Lets a chart over time show its last year, its last five, or all.

import { fill, html } from "../dom.js";
import { DAY } from "../format.js";
import { segments } from "./fields.js";

const PERIODS = [
  [1, "1 year"],
  [5, "5 years"],
  [Infinity, "All"],
];

/** `draw(start)` gives the chart from that time to `end`. */
export function periodChooser(initialYears, end, draw) {
  const chart = html("div");
  const show = (years) => fill(chart, draw(end - years * 365 * DAY));
  show(initialYears);
  return [html("div.corner", segments("Period", PERIODS, initialYears, show)), chart];
}
