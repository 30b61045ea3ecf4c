// How a file would be read, from the answer to a dry run.

import { html } from "../../dom.js";
import { count, number, text, whole } from "../../format.js";
import { badge } from "../../widgets/badges.js";
import { facts } from "../../widgets/panel.js";
import { notices } from "../../widgets/states.js";
import { column, minor, numeric, table } from "../../widgets/table.js";

const LAYOUTS = {
  long: "a row per observation",
  wide: "a column per series",
  across: "a row per series",
  vintages: "a column per release",
  calendar: "a row per year",
};
const FORMATS = { csv: "CSV", excel: "Excel", parquet: "Parquet" };
const LISTED_NAMES = 30;

export const countsSentence = ({ inserted, revised, unchanged, skipped }) =>
  `${count(inserted, "new value")}, ${whole(revised)} revised, ${whole(unchanged)} unchanged, ${whole(skipped)} skipped.`;

export function readingView(result) {
  const { file, series, warnings } = result;
  const noTarget = series.some(({ created, kind }) => created && kind === "indicator") && {
    message:
      "An indicator can only be a signal. To forecast a series, set its kind to price or return.",
  };
  return html(
    "div.stack",
    facts(...(file ? fileFacts(file) : []), ["Would store", countsSentence(result)]),
    notices([...(file?.notes ?? []), ...warnings, noTarget].filter(Boolean)),
    seriesTable(series),
  );
}

const listing = (names) =>
  names.slice(0, LISTED_NAMES).join(" · ") + (names.length > LISTED_NAMES ? " …" : "");

const fileFacts = (file) => [
  [
    "Read as",
    `${FORMATS[file.format]}, ${LAYOUTS[file.layout]}, rows ${whole(file.first_row)} to ${whole(file.last_row)}, decimal ${file.decimal}`,
  ],
  [
    "Dates",
    [file.date_column || "A column without a header", file.date_order?.replace("_", " ")]
      .filter(Boolean)
      .join(", "),
  ],
  ["Sheet", file.sheet],
  ["Other sheets", listing(file.other_sheets)],
  ["Other tables", listing(file.other_tables)],
  ["Columns left out", listing(file.columns_left)],
];

const dated = (read) => read && [html("span.muted", `${read.date} `), number(read.value)];

const seriesTable = (series) =>
  table(
    [
      column("Series", ({ id, created }) => [
        html("strong", id),
        " ",
        created && badge("info", "New"),
      ]),
      minor(column("From column", (each) => each.column)),
      column("Kind", ({ kind, unit }) => (kind === "return" ? `return, ${unit}` : kind)),
      column("Frequency", ({ frequency }) => text(frequency)),
      minor(column("First read", ({ first_read }) => dated(first_read))),
      column("Last read", ({ last_read }) => dated(last_read)),
      numeric("New", ({ inserted }) => whole(inserted)),
      numeric("Revised", ({ revised }) => whole(revised)),
      minor(numeric("Skipped", ({ skipped }) => whole(skipped))),
    ],
    series,
    { first: 12 },
  );
