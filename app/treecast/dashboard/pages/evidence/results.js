// A finished backtest, one horizon at a time.

import { path } from "../../api.js";
import { fill, html } from "../../dom.js";
import { change, count, ratio, roundPercent, share, span, whole } from "../../format.js";
import { verdictBadge, verdictSentence } from "../../widgets/badges.js";
import { action, button, segments } from "../../widgets/fields.js";
import { figures, loadTogether, panel, region } from "../../widgets/panel.js";
import { empty, notices } from "../../widgets/states.js";
import { baselinesTable, controlsFacts, protocolTable } from "./comparisons.js";
import { diagnosticPanels } from "./diagnostics.js";
import { coverageChart, intervalChart, levelScatters } from "./outcomes.js";

export function resultsView(api, backtest, models) {
  const { id, model, model_version, results, request } = backtest;
  const [content, outlet] = [html("div.stack"), html("div")];
  const show = (result) => fill(content, horizonView(api, backtest, result, models));
  const download = action(outlet, async () => {
    const href = URL.createObjectURL(
      await api.file(path`backtests/${id}/forecasts`, { format: "csv" }),
    );
    html("a", { href, download: `${id}.csv` }).click();
    URL.revokeObjectURL(href);
  });
  show(results[0]);
  const title = model
    ? `${model}, version ${model_version}`
    : `An unsaved model of ${request.model.target}`;
  const horizons = results.map((result) => [result, `Horizon ${result.horizon}`]);
  return html(
    "div.stack",
    html(
      "div.heading.lesser",
      html("h2", title),
      html(
        "div.controls",
        segments("Horizon", horizons, results[0], show),
        button("Download CSV", download),
      ),
    ),
    outlet,
    content,
  );
}

function horizonView(api, backtest, result, models) {
  const { id, request, paper_protocol } = backtest;
  const [levels, intervals, coverage] = [region(), region(), region()];
  const scored = async () => {
    const { forecasts } = await api.compute(path`backtests/${id}/forecasts`, {
      horizon: result.horizon,
    });
    return forecasts.filter(({ realized }) => realized !== null);
  };
  const ifAny = (draw) => (rows) =>
    rows.length ? draw(rows) : empty("No outcome has ended in this period");
  loadTogether(
    scored,
    [levels, ifAny((rows) => levelScatters(rows, result.levels))],
    [intervals, ifAny((rows) => intervalChart(rows, request.coverage))],
    [coverage, ifAny((rows) => coverageChart(rows, request.coverage))],
  );
  return [
    verdictView(backtest, result),
    html(
      "div.grid",
      panel(
        {
          title: "Forecast against outcome",
          note: "Both less the naive forecast. Skill tilts a cloud upwards",
          wide: true,
        },
        levels,
      ),
      panel({ title: "Outcomes and intervals" }, intervals),
      panel({ title: "Coverage over time" }, coverage),
      panel(
        { title: "Baselines", note: "CRPS scores the whole distribution: lower is better" },
        baselinesTable(result),
      ),
      panel(
        {
          title: "Controls",
          note: "The same walk with the link to the signals broken, or weakened",
        },
        controlsFacts(result),
      ),
      paper_protocol &&
        panel(
          {
            title: "The paper's protocol",
            note: "Its summed daily estimates have seen part of the month, so shuffled returns score too",
            wide: true,
          },
          protocolTable(paper_protocol),
        ),
      diagnosticPanels(api, backtest, result.horizon, models),
    ),
  ];
}

function verdictView({ request, without_vintages, warnings }, result) {
  const flattered = without_vintages.length > 0 && {
    message: `Loaded without their revisions, so perhaps better than what was known then: ${without_vintages.join(", ")}.`,
  };
  return html(
    "section.headline",
    { "aria-label": "Verdict" },
    html(
      "p.verdict.large",
      verdictBadge(result.verdict),
      html(
        "span",
        html("strong", verdictSentence(result.verdict)),
        " ",
        html("span.muted", result.reason),
      ),
    ),
    figures(
      ["Information coefficient", ratio(result.ic), `95%: ${span(result.ic_interval, ratio)}`],
      ["Coverage", share(result.coverage), `Of ${roundPercent(request.coverage)} intervals`],
      ["CRPS skill", change(result.crps_skill), "Over the historical distribution"],
      ["R²", change(result.r2), "Over the naive forecast"],
      ["Forecasts scored", whole(result.forecasts), `Each ${count(result.horizon, "row")} ahead`],
    ),
    notices([...warnings, flattered].filter(Boolean)),
  );
}
