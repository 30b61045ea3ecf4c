// Recent prices, each level's band ahead of them, and in a replay what then happened.

import { legend, levelColour } from "../../charts/canvas.js";
import { band, label, line, rule } from "../../charts/marks.js";
import { plot } from "../../charts/plot.js";
import { extent, numberAxis } from "../../charts/scales.js";
import { html } from "../../dom.js";
import { change, number, periods, range } from "../../format.js";
import { pricesAfter, pricesBefore } from "./prices.js";

const LEAST_HISTORY = 12;
const HISTORY_PER_STEP = 2;

export async function fanView(api, model, forecast, target, as_of) {
  const shortHistory = forecast.warnings.some(({ code }) => code === "short_history");
  const horizon = shortHistory ? forecast.horizon : Math.max(...model.horizons);
  const fan = await api.compute("forecast/fan", { model: model.id, horizon, as_of });
  const before = await pricesBefore(
    api,
    target,
    fan,
    Math.max(LEAST_HISTORY, HISTORY_PER_STEP * horizon),
  );
  const after = as_of ? await pricesAfter(api, target, fan, horizon, before.at(-1).price) : [];
  const outcome = after[forecast.horizon] && after[forecast.horizon].price / after[0].price - 1;
  const inside = outcome >= forecast.interval.lower && outcome <= forecast.interval.upper;
  return [
    fanChart({ steps: fan.steps, before, after, marked: forecast.horizon, target }),
    legend(
      ["ink", target.kind === "price" ? target.id : `${target.id}, 100 at the origin`],
      after.length > 1 && ["outcome", "What happened"],
      ["area.accent", forecast.levels.length ? "Agreement" : "90% interval"],
      ...forecast.levels.map(({ level }) => [levelColour(level), `Level ${level}`]),
    ),
    outcome !== undefined &&
      html(
        "p.footnote",
        `Over ${periods(forecast.horizon, target.frequency)} the return was ${change(outcome)}, ${inside ? "inside" : "outside"} the interval.`,
      ),
  ];
}

function fanChart({ steps, before, after, marked, target }) {
  const first = 1 - before.length;
  const start = before.at(-1).price;
  const history = before.map(({ price }, index) => [first + index, price]);
  const future = after.map(({ price }, index) => [index, price]);
  const ahead = (returnOf) => [
    [0, start],
    ...steps.map((step) => [step.horizon, start * (1 + returnOf(step))]),
  ];
  const bounds = (spanOf) =>
    ["lower", "upper"].map((side) => ahead((step) => spanOf(step)?.[side]));
  const union = bounds((step) => step.union);
  const prices = extent(
    [history, future, ...union].flat().map(([, price]) => price),
    0.08,
  );

  function marks(toX, toY) {
    const placed = (points) => points.map(([row, price]) => [toX(row), toY(price)]);
    const upright = (kind, row) => rule(kind, toX(row), toY(prices[0]), toX(row), toY(prices[1]));
    // Where the levels do not overlap, the agreement area closes on the estimate.
    const agreement = (step) => step.agreement ?? { lower: step.estimate, upper: step.estimate };
    return [
      band("union", ...union.map(placed)),
      band("agreement", ...bounds(agreement).map(placed)),
      steps[0].levels
        .toReversed()
        .map(({ level }) =>
          bounds((step) => step.levels[level]).map((side) =>
            line(`thin.${levelColour(level)}`, placed(side)),
          ),
        ),
      upright("axis", 0),
      upright("marker", marked),
      label("tick.end", toX(marked) - 6, toY(prices[1]) + 6, periods(marked, target.frequency)),
      line("dashed.accent", placed(ahead((step) => step.estimate))),
      line("ink", placed(history)),
      line("outcome", placed(future)),
    ];
  }

  function ticks(count) {
    const every = Math.ceil(((steps.length - first) / count) * 1.15);
    return positions
      .filter((row) => row % every === 0)
      .map((row) => [row, row > 0 ? `+${row}` : before[row - first].date]);
  }

  function read(index) {
    const row = first + index;
    if (row <= 0) return [before[index].date, [target.id, number(before[index].price)]];
    const { estimate, interval, agreement, levels } = steps[row - 1];
    return [
      `${periods(row, target.frequency)} ahead`,
      ["Estimate", change(estimate)],
      ["90% interval", range(interval)],
      agreement && ["Agreement", range(agreement)],
      ...levels.map((level) => [`Level ${level.level}`, range(level)]),
      after[row] && ["Outcome", change(after[row].price / start - 1)],
    ];
  }

  const positions = Array.from(
    { length: before.length + steps.length },
    (_, index) => first + index,
  );
  return plot({
    description: `Recent prices of ${target.id}, and the forecast's intervals ahead of them`,
    height: 300,
    x: { domain: [first, steps.length], ticks },
    y: numberAxis(prices, number),
    marks,
    cursor: { positions, read },
  });
}
