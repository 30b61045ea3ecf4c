// Charts of a backtest's forecasts against what happened.

import { legend, levelColour } from "../../charts/canvas.js";
import { band, dots, line } from "../../charts/marks.js";
import { plot } from "../../charts/plot.js";
import { extent, numberAxis, timeAxis } from "../../charts/scales.js";
import { scatter } from "../../charts/scatter.js";
import { html } from "../../dom.js";
import { change, range, ratio, roundPercent, share, whole } from "../../format.js";
import { levelName } from "../../widgets/badges.js";
import { empty } from "../../widgets/states.js";

const WINDOWS_IN_HISTORY = 12;
const LEAST_WINDOW = 20;

const isCovered = ({ realized, lower, upper }) => realized >= lower && realized <= upper;
const timesOf = (rows) => rows.map(({ origin }) => Date.parse(origin));

export function levelScatters(rows, levels) {
  if (!levels.length) return empty("No levels", "The model had no usable signal.");
  const figure = ({ level, ic, coverage }) =>
    html(
      "figure",
      html(
        "figcaption",
        html("strong", levelName(level)),
        html("span.muted", `IC ${ratio(ic)} · covers ${share(coverage)}`),
      ),
      scatter(
        rows.map((row) => [row[`level_${level}_estimate`] - row.naive, row.realized - row.naive]),
        {
          description: `Level ${level}'s estimates against the outcomes`,
          xTitle: "Estimate",
          yTitle: "Outcome",
          kind: levelColour(level),
        },
      ),
    );
  return html("div.multiples", levels.map(figure));
}

export function intervalChart(rows, nominal) {
  const times = timesOf(rows);
  const marks = (toX, toY) => {
    const points = (part) => rows.map((row, index) => [toX(times[index]), toY(row[part])]);
    const outcomes = points("realized");
    return [
      band("agreement", points("lower"), points("upper")),
      dots(
        "fine.faint",
        outcomes.filter((_, index) => isCovered(rows[index])),
      ),
      dots(
        "outcome",
        outcomes.filter((_, index) => !isCovered(rows[index])),
      ),
    ];
  };
  const read = (index) => {
    const row = rows[index];
    return [
      row.origin,
      ["Estimate", change(row.estimate)],
      ["Interval", range(row)],
      ["Outcome", change(row.realized)],
    ];
  };
  const returns = extent(
    rows.flatMap(({ realized, lower, upper }) => [realized, lower, upper]),
    0.03,
  );
  return [
    plot({
      description: "Each forecast's interval and its outcome, over time",
      height: 240,
      x: timeAxis(times[0], times.at(-1)),
      y: numberAxis(returns, roundPercent),
      marks,
      cursor: { positions: times, read },
    }),
    legend(
      ["area.accent", `${roundPercent(nominal)} interval`],
      ["dot.faint", "Inside"],
      ["dot.outcome", "Outside"],
    ),
  ];
}

export function coverageChart(rows, nominal) {
  const size = Math.max(LEAST_WINDOW, Math.round(rows.length / WINDOWS_IN_HISTORY / 10) * 10);
  if (rows.length <= size) return empty("Too few outcomes to follow over time");
  const covered = [0];
  for (const row of rows) covered.push(covered.at(-1) + isCovered(row));
  const ends = rows.slice(size - 1);
  const shares = ends.map((_, index) => (covered[index + size] - covered[index]) / size);
  const times = timesOf(ends);
  const marks = (toX, toY) => [
    line(
      "dashed.ink",
      [times[0], times.at(-1)].map((time) => [toX(time), toY(nominal)]),
    ),
    line(
      "accent",
      shares.map((value, index) => [toX(times[index]), toY(value)]),
    ),
  ];
  return [
    plot({
      description: "The share of recent outcomes inside their intervals, over time",
      height: 240,
      x: timeAxis(times[0], times.at(-1)),
      y: numberAxis(
        extent([...shares, Math.max(nominal - 0.1, 0), Math.min(nominal + 0.1, 1)]),
        roundPercent,
      ),
      marks,
      cursor: {
        positions: times,
        read: (index) => [ends[index].origin, ["Covered", share(shares[index])]],
      },
    }),
    legend(
      ["accent", `Of the last ${whole(size)} forecasts`],
      ["ink", `Promised: ${roundPercent(nominal)}`],
    ),
  ];
}
