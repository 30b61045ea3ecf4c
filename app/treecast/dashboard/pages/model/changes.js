// What differs between a forecast and the one published before it.

import { path } from "../../api.js";
import { html } from "../../dom.js";
import { fineChange, number, percent, text } from "../../format.js";
import { empty } from "../../widgets/states.js";
import { column, numeric, table } from "../../widgets/table.js";

export async function changesView(api, { id }) {
  if (!id) return empty("A replay is not on the record", "Only published forecasts are compared.");
  const changes = await api.get(path`forecasts/${id}/changes`);
  if (!changes.previous)
    return empty("Nothing to compare yet", "This is the model's first forecast.");
  const { data, levels } = changes;
  const rows = [
    ["Estimate", changes.estimate, fineChange],
    ["Naive", changes.naive, fineChange],
    ["Volatility", changes.volatility, percent],
    ["Led by", changes.attachment, text],
    ["Model version", changes.model_version, number],
    ["Origin", data && { before: data.origin_before, after: data.origin_after }, text],
    ...levels.map(({ level, signal }) => [`Level ${level} signal`, signal, text]),
    ...levels.map(({ level, estimate }) => [`Level ${level} estimate`, estimate, fineChange]),
    ...(data?.signals ?? []).map((move) => [move.signal, move, number]),
  ]
    .filter(([, move]) => move)
    .map(([name, move, format]) => ({
      name,
      before: format(move.before),
      after: format(move.after),
    }))
    .filter(({ before, after }) => before !== after);
  const columns = [
    column("What", ({ name }) => name),
    numeric("Before", ({ before }) => html("span.muted", before)),
    numeric("Now", ({ after }) => after),
  ];
  return [
    rows.length ? table(columns, rows, { first: 7 }) : empty("No figure moved visibly"),
    data?.series.length > 0 && html("p.footnote", `New data in ${data.series.join(", ")}`),
  ];
}
