// One series: its values as they stand, as first published, and each revision.

import { path } from "../../api.js";
import { legend } from "../../charts/canvas.js";
import { line } from "../../charts/marks.js";
import { plot } from "../../charts/plot.js";
import { extent, numberAxis, timeAxis } from "../../charts/scales.js";
import { fill, html } from "../../dom.js";
import { count, instant, number, text, whole } from "../../format.js";
import { go } from "../../shell/address.js";
import { watch } from "../../watch.js";
import { feedBadge } from "../../widgets/badges.js";
import { action, button } from "../../widgets/fields.js";
import { figures, heading, loadTogether, panel, region } from "../../widgets/panel.js";
import { periodChooser } from "../../widgets/periods.js";
import { empty, failure } from "../../widgets/states.js";
import { column, numeric, table } from "../../widgets/table.js";
import { definitionPanel } from "./definition.js";

export async function seriesPage(api, query) {
  const read = () => api.get(path`series/${query.id}`);
  const initial = await read();
  const { id } = initial;
  const [subtitle, outlet] = [html("span"), html("div")];
  const [summary, values, revisions] = [region(), region(), region()];

  function show(series) {
    const { kind, unit, frequency, publication_lag_days: lag } = series;
    fill(subtitle, [frequency, kind, kind === "return" && `(${unit})`].filter(Boolean).join(" "));
    summary.show(
      figures(
        ["Values", whole(series.count)],
        ["First", text(series.first)],
        ["Last", text(series.last), feedBadge(series)],
        ["Publication lag", lag === null ? text(lag) : count(lag, "day")],
      ),
    );
    loadTogether(() => readDates(api, id), [values, valuesView], [revisions, revisionsTable]);
  }

  const remove = action(outlet, async () => {
    if (!confirm(`Delete ${id} with all of its history? This cannot be undone.`)) return;
    await api.delete(path`series/${id}`);
    go("data");
  });
  const pollNow = watch(api.signal, {
    seconds: 5,
    read,
    show,
    fail: (error) => summary.show(failure(error)),
  });
  return [
    heading(id, subtitle, button("Delete series", remove, "quiet")),
    html(
      "div.stack",
      outlet,
      summary,
      panel({ title: "Values" }, values),
      panel({ title: "Revisions", note: "The newest first" }, revisions),
      definitionPanel(api, initial, pollNow),
    ),
  ];
}

/** Each date with its `vintages`, oldest first. A retraction's value is null. */
async function readDates(api, id) {
  const observations = await api.list("observations", { series: id, vintages: "all" });
  return [...Map.groupBy(observations, ({ date }) => date)].map(([date, vintages]) => ({
    date,
    time: Date.parse(date),
    vintages,
    first: vintages[0].value,
    latest: vintages.at(-1).value,
  }));
}

function valuesView(dates) {
  if (!dates.length) return empty("No values yet");
  const revised = dates.some(({ vintages }) => vintages.length > 1);
  return [
    periodChooser(Infinity, dates.at(-1).time, (start) =>
      valuesChart(
        dates.filter(({ time }) => time >= start),
        revised,
      ),
    ),
    revised && legend(["accent", "As it stands"], ["outcome", "As first published"]),
  ];
}

function valuesChart(dates, revised) {
  const points = (part, toX, toY) =>
    dates.filter((each) => each[part] !== null).map((each) => [toX(each.time), toY(each[part])]);
  const read = (index) => {
    const { date, first, latest, vintages } = dates[index];
    return [
      date,
      ["Value", latest === null ? "retracted" : number(latest)],
      vintages.length > 1 && ["First published", number(first)],
      ["Known from", instant(vintages.at(-1).available_at)],
    ];
  };
  return plot({
    description: "The series' values over time",
    height: 340,
    x: timeAxis(dates[0].time, dates.at(-1).time),
    y: numberAxis(
      extent(
        dates.flatMap(({ first, latest }) => [first, latest]),
        0.04,
      ),
      number,
    ),
    marks: (toX, toY) => [
      revised && line("thin.outcome", points("first", toX, toY)),
      line("accent", points("latest", toX, toY)),
    ],
    cursor: { positions: dates.map(({ time }) => time), read },
  });
}

function revisionsTable(dates) {
  const revisions = dates
    .flatMap(({ vintages }) =>
      vintages.slice(1).map((each, index) => ({ ...each, before: vintages[index].value })),
    )
    .reverse()
    .sort((a, b) => Date.parse(b.available_at) - Date.parse(a.available_at));
  if (!revisions.length) return empty("No value has been revised");
  return table(
    [
      column("Known from", ({ available_at }) => instant(available_at)),
      column("Date", ({ date }) => date),
      numeric("Before", ({ before }) => html("span.muted", number(before))),
      numeric("After", ({ value }) => (value === null ? "retracted" : number(value))),
    ],
    revisions,
    { first: 10 },
  );
}
