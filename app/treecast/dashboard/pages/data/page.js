// The stored series, and the way to add more.

import { html } from "../../dom.js";
import { text, whole } from "../../format.js";
import { watch } from "../../watch.js";
import { feedBadge } from "../../widgets/badges.js";
import { filterBox, matches } from "../../widgets/fields.js";
import { linkButton, seriesLink } from "../../widgets/links.js";
import { heading, panel, region } from "../../widgets/panel.js";
import { empty, failure, loading } from "../../widgets/states.js";
import { column, minor, numeric, table } from "../../widgets/table.js";
import { uploadPanel } from "./upload.js";

const COLUMNS = [
  column("Series", ({ id }) => seriesLink(id)),
  column("Kind", ({ kind }) => kind),
  minor(column("Frequency", ({ frequency }) => text(frequency))),
  minor(numeric("Lag, days", ({ publication_lag_days }) => whole(publication_lag_days))),
  minor(numeric("Values", ({ count }) => whole(count))),
  minor(column("First", ({ first }) => text(first))),
  column("Last", ({ last }) => text(last)),
  column("Feed", feedBadge),
];

export function dataPage(api) {
  const list = region(loading());
  const filter = filterBox("Filter series", () => show(stored));
  let stored = [];

  function show(series) {
    stored = series;
    const found = series.filter(({ id }) => matches(filter, id));
    if (!series.length) list.show(empty("No series yet", "Those of an uploaded file appear here."));
    else list.show(found.length ? table(COLUMNS, found) : empty("No series matches"));
  }

  const fail = (error) => list.show(failure(error));
  const pollNow = watch(api.signal, { seconds: 5, read: () => api.list("series"), show, fail });
  return [
    heading(
      "Data",
      "Targets and signals, each with the time at which it became known.",
      linkButton("define", {}, "Define a model"),
    ),
    html(
      "div.stack",
      uploadPanel(api, pollNow),
      panel({ title: "Stored series", controls: filter }, list),
    ),
  ];
}
