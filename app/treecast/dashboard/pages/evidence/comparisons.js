// A backtest beside its baselines and controls.

import { html } from "../../dom.js";
import { change, count, ratio, share, span } from "../../format.js";
import { levelName } from "../../widgets/badges.js";
import { facts } from "../../widgets/panel.js";
import { column, minor, numeric, table } from "../../widgets/table.js";

const BASELINES = {
  historical: "Historical returns",
  no_signals: "Without signals",
  level_0: "Level 0 alone",
  garch: "GJR-GARCH",
};

export function baselinesTable({ baselines, crps, coverage }) {
  const rows = [
    { name: html("strong", "This model"), crps, coverage },
    ...Object.entries(baselines).map(([name, scores]) => ({ name: BASELINES[name], ...scores })),
  ];
  return table(
    [
      column("Forecaster", ({ name }) => name),
      numeric("CRPS × 100", (row) => ratio(row.crps && 100 * row.crps)),
      minor(numeric("Coverage", (row) => share(row.coverage))),
      numeric("Model's gain", (row) => "gain" in row && change(row.gain)),
      minor(
        numeric(
          "95% interval",
          (row) => "gain" in row && html("span.muted", span(row.gain_interval)),
        ),
      ),
    ],
    rows,
  );
}

export function controlsFacts({ ic, controls: { shuffled, delayed } }) {
  const notRun = (why) => html("span.muted", `Not run: ${why}`);
  return facts(
    ["As it is", `IC ${ratio(ic)}`],
    [
      "Returns shuffled",
      shuffled
        ? `IC ${ratio(shuffled.ic)}, the mean of ${count(shuffled.runs, "run")} (p = ${ratio(shuffled.p_value)})`
        : notRun("ask for shuffled runs above"),
    ],
    [
      "Signals a row later",
      delayed
        ? `IC ${ratio(delayed.ic)} (${span(delayed.ic_interval, ratio)})`
        : notRun("it checks a daily model that shows skill"),
    ],
  );
}

export const protocolTable = ({ levels }) =>
  table(
    [
      column("Level", ({ level }) => levelName(level)),
      numeric("IC, the paper's way", ({ ic }) => ratio(ic)),
      numeric("On shuffled returns", ({ shuffled_ic }) => ratio(shuffled_ic)),
      numeric("Made before the month", ({ start_of_month_ic }) => ratio(start_of_month_ic)),
    ],
    levels,
  );
