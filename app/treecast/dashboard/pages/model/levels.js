// The levels side by side, and the signals that may be leading.

import { rangeBar, shareBar } from "../../charts/bars.js";
import { levelColour } from "../../charts/canvas.js";
import { extent } from "../../charts/scales.js";
import { html } from "../../dom.js";
import { change, fineChange, number, range, share, tenths } from "../../format.js";
import { levelName } from "../../widgets/badges.js";
import { empty } from "../../widgets/states.js";
import { column, minor, numeric, table } from "../../widgets/table.js";

export function levelsTable({ levels, estimate, interval, agreement, union, preset }) {
  if (!levels.length) return empty("No levels", "They appear once a signal is usable.");
  const rows = [
    ...levels.map((level) => ({
      ...level,
      name: levelName(level.level),
      kind: levelColour(level.level),
      own: level.fallback ? "none" : tenths(level.observations),
    })),
    { name: html("strong", "Mixture"), kind: "ink", estimate, ...interval },
    agreement && { name: "Agreement", kind: "faint", ...agreement },
  ].filter(Boolean);
  const alike = levels.length > 1 && levels.every((level) => range(level) === range(interval));
  const domain = extent([0, union.lower, union.upper, interval.lower, interval.upper]);
  return [
    table(
      [
        column("Level", ({ name }) => name),
        column("Signal", ({ signal }) => signal),
        minor(numeric("Value", (row) => row.signal && number(row.value))),
        numeric("Estimate", (row) => "estimate" in row && change(row.estimate)),
        numeric("90% interval", range),
        minor(column("", (row) => rangeBar(row.kind, row, domain), "graphic")),
        minor(numeric("Outcomes", ({ own }) => own)),
      ],
      rows,
    ),
    preset === "calibrated" &&
      alike &&
      html("p.footnote", "The levels coincide: each further signal changes next to nothing."),
    !agreement &&
      html("p.footnote", "The levels disagree: no return lies in all of their intervals."),
  ];
}

export function leadersTable({ leaders }) {
  return table(
    [
      column("Signal", ({ signal }) => signal),
      column("", ({ probability }) => shareBar(probability), "graphic"),
      numeric("Chance", ({ probability }) => share(probability)),
      numeric("Adds", ({ contribution }) => fineChange(contribution)),
    ],
    leaders,
    { first: 7 },
  );
}
