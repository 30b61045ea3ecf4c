// The residuals' lag plot, and the histogram of the outcomes' ranks.

import { path } from "../../api.js";
import { band, line } from "../../charts/marks.js";
import { plot } from "../../charts/plot.js";
import { extent, numberAxis } from "../../charts/scales.js";
import { scatter } from "../../charts/scatter.js";
import { html } from "../../dom.js";
import { ratio, roundPercent, share, whole } from "../../format.js";
import { loadTogether, panel, region } from "../../widgets/panel.js";
import { empty } from "../../widgets/states.js";

export function diagnosticPanels(api, backtest, horizon, models) {
  const model = models.find(
    ({ id, version }) => id === backtest.model && version === backtest.model_version,
  );
  const [residuals, ranks] = [region(), region()];
  if (model?.horizons.includes(horizon)) {
    const query = { horizon, as_of: backtest.request.as_of };
    loadTogether(
      () => api.compute(path`models/${model.id}/diagnostics`, query),
      [residuals, lagPlot],
      [ranks, rankHistogram],
    );
  } else {
    for (const place of [residuals, ranks])
      place.show(empty("Only for a saved model's current version and horizons"));
  }
  return [
    panel(
      {
        title: "Residual lag plot",
        note: "Each error against the next, over the model's whole history",
      },
      residuals,
    ),
    panel(
      {
        title: "Calibration",
        note: "Where outcomes fell in their forecasts, over the whole history. Flat is right",
      },
      ranks,
    ),
  ];
}

function lagPlot({ residuals: { pairs, nonlinearity } }) {
  if (!pairs.length) return empty("No residuals yet");
  const { p_value, detected } = nonlinearity;
  const finding = detected
    ? "The errors hold a nonlinear pattern that the model misses"
    : "No nonlinear pattern was found";
  return [
    scatter(pairs, {
      description: "Each residual against the next",
      xTitle: "Residual",
      yTitle: "Next residual",
      kind: "accent",
      height: 260,
    }),
    html(
      "p.footnote",
      p_value === null
        ? "Too few residuals to test for a pattern."
        : `${finding} (p = ${ratio(p_value)}).`,
    ),
  ];
}

function rankHistogram({ calibration: bins }) {
  const ideal = 1 / bins.length;
  const bar = ({ lower, upper, share: height }, toX, toY) => {
    const side = (y) => [
      [toX(lower) + 1, toY(y)],
      [toX(upper) - 1, toY(y)],
    ];
    return band("agreement", side(0), side(height));
  };
  const read = (index) => {
    const bin = bins[index];
    return [
      `${roundPercent(bin.lower)} to ${roundPercent(bin.upper)}`,
      ["Share", share(bin.share)],
      ["Outcomes", whole(bin.count)],
    ];
  };
  return plot({
    description: "The share of outcomes in each tenth of their forecast distributions",
    height: 260,
    x: { ...numberAxis([0, 1], roundPercent), title: "Forecast probability of a lower return" },
    y: {
      ...numberAxis(extent([0, 1.5 * ideal, ...bins.map((bin) => bin.share)]), roundPercent),
      title: "Share of outcomes",
    },
    marks: (toX, toY) => [
      bins.map((bin) => bar(bin, toX, toY)),
      line(
        "dashed.ink",
        [0, 1].map((x) => [toX(x), toY(ideal)]),
      ),
    ],
    cursor: { positions: bins.map(({ lower, upper }) => (lower + upper) / 2), read },
  });
}
