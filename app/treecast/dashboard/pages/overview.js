// Every model's current forecast, and the feeds that are late.

import { rangeBar } from "../charts/bars.js";
import { extent } from "../charts/scales.js";
import { fill, html } from "../dom.js";
import { change, count, periods, range, share, text, whole } from "../format.js";
import { watch } from "../watch.js";
import { badge, freshness, verdictBadge } from "../widgets/badges.js";
import { filterBox, matches } from "../widgets/fields.js";
import { link, linkButton, seriesLink } from "../widgets/links.js";
import { figures, heading, panel, region } from "../widgets/panel.js";
import { empty, failure, loading } from "../widgets/states.js";
import { column, minor, numeric, table } from "../widgets/table.js";

export function overviewPage(api) {
  const [summary, forecasts, feeds] = [region(), region(), region()];
  const filter = filterBox("Filter models", () => showForecasts());
  filter.placeholder = "Name, stale, failed, skill…";
  const panels = html(
    "div.stack",
    summary,
    panel({ title: "Current forecasts", controls: filter }, forecasts),
    panel({ title: "Late feeds", note: "Series whose next value is overdue" }, feeds),
  );
  const content = html("div", loading());
  let rows = [];

  function showForecasts() {
    const found = rows.filter(({ words }) => matches(filter, words));
    forecasts.show(
      found.length ? html("div.quotes", forecastTable(found)) : empty("No model matches"),
    );
  }

  function show([models, series, latest]) {
    if (!models.length) return fill(content, welcome(series));
    const late = series.filter((each) => each.late);
    const stale = new Set(latest.filter((each) => each.stale).map((each) => each.model));
    const served = new Set(latest.map((each) => each.model));
    summary.show(
      figures(
        [
          "Models",
          whole(models.length),
          `${whole(models.length - served.size)} without a forecast`,
        ],
        [
          "Fresh",
          html("span.fresh", whole(served.size - stale.size)),
          "Up to date with their data",
        ],
        [
          "Stale",
          html(stale.size ? "span.alarm" : "span", whole(stale.size)),
          "Not to be acted on",
        ],
        ["Late feeds", whole(late.length), `Of ${count(series.length, "series", "series")}`],
      ),
    );
    rows = forecastRows(models, series, latest);
    showForecasts();
    feeds.show(late.length ? feedTable(late) : empty("Every feed is on time"));
    if (!panels.isConnected) fill(content, panels);
  }

  watch(api.signal, {
    seconds: 3,
    read: () =>
      Promise.all([
        api.list("models"),
        api.list("series"),
        api.list("forecasts", { latest: true }),
      ]),
    show,
    fail: (error) => fill(content, failure(error)),
  });
  const define = linkButton("define", {}, "Define a model", "primary");
  return [
    heading("Models", "Each model's latest forecast. This page updates by itself.", define),
    content,
  ];
}

function welcome(series) {
  const advice = series.length
    ? [
        "Choose a target and its signals from the stored series.",
        linkButton("define", {}, "Define the first model"),
      ]
    : [
        "Start with a file of prices or returns, then add signals.",
        linkButton("data", {}, "Upload a file"),
      ];
  return html("div.panel", empty("No models yet", ...advice));
}

/** A row per model and horizon, or one without a `forecast` for a model that has none. */
function forecastRows(models, series, latest) {
  const frequencies = new Map(series.map(({ id, frequency }) => [id, frequency]));
  const byModel = Map.groupBy(latest, ({ model }) => model);
  return models.flatMap((model) => {
    const forecasts = byModel.get(model.id) ?? [null];
    const states = forecasts.map((each) => each && [each.stale ? "stale" : "fresh", each.verdict]);
    const words = [model.id, model.target, model.status, ...states.flat()].join(" ");
    const frequency = frequencies.get(model.target);
    return forecasts.map((forecast, index) => ({
      model,
      forecast,
      first: !index,
      frequency,
      words,
    }));
  });
}

function forecastTable(rows) {
  const domain = extent([0, ...rows.flatMap(({ forecast }) => [forecast?.lower, forecast?.upper])]);
  const known = (cell) => (row) => row.forecast && cell(row.forecast, row);
  const horizon = ({ model, horizon }, { frequency }) =>
    link("model", { id: model, horizon }, periods(horizon, frequency));
  return table(
    [
      column(
        "Model",
        ({ model, first }) => first && html("strong", link("model", { id: model.id }, model.id)),
      ),
      column("Status", ({ model, forecast }) =>
        forecast ? freshness(forecast.stale, forecast.stale_reason) : unserved(model),
      ),
      minor(
        column(
          "Origin",
          known(({ origin }) => origin),
        ),
      ),
      numeric("Horizon", known(horizon)),
      numeric(
        "Estimate",
        known(({ estimate }) => html("strong.quote", change(estimate))),
      ),
      numeric(
        "90% interval",
        known((forecast) => html("span.quote", range(forecast))),
      ),
      minor(
        column(
          "",
          known((forecast) => rangeBar(forecast.stale ? "faint" : "accent", forecast, domain)),
          "graphic",
        ),
      ),
      minor(
        numeric(
          "Chance up",
          known(({ probability_up }) => html("span.quote", share(probability_up))),
        ),
      ),
      minor(
        column(
          "Led by",
          known(({ attachment }) => text(attachment)),
        ),
      ),
      column(
        "Verdict",
        known(({ verdict }) => verdictBadge(verdict)),
      ),
    ],
    rows,
    {
      rowClass: ({ forecast, first }) =>
        `${forecast?.stale ? "is-stale" : ""} ${first ? "" : "continued"}`,
    },
  );
}

const unserved = ({ status }) =>
  status === "failed" ? badge("bad", "Failed") : badge("neutral", "Fitting");

const feedTable = (late) =>
  table(
    [
      column("Series", ({ id }) => seriesLink(id)),
      minor(column("Kind", ({ kind }) => kind)),
      column("Frequency", ({ frequency }) => frequency),
      column("Last value", ({ last }) => text(last)),
    ],
    late,
    { first: 10 },
  );
