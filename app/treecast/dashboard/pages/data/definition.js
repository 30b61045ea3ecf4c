// Changes what a series is, as when it was uploaded with the wrong kind.

import { path } from "../../api.js";
import { html } from "../../dom.js";
import { action, field, select } from "../../widgets/fields.js";
import { panel } from "../../widgets/panel.js";

export function definitionPanel(api, initial, onSaved) {
  let series = initial;
  const controls = {
    kind: select(["indicator", "price", "return"]),
    unit: select(["decimal", "percent"]),
    publication_lag_days: html("input", { type: "number", min: 0 }),
  };
  const outlet = html("div");
  const written = (name) => String(series[name] ?? "");

  function show() {
    for (const [name, control] of Object.entries(controls)) control.value = written(name);
  }

  const onsubmit = action(outlet, async () => {
    // Only what was changed is sent, so a default lag goes on following the kind.
    const changes = Object.entries(controls)
      .filter(([name, { value }]) => value !== written(name))
      .map(([name, { type, value }]) => [name, type === "number" ? parseInt(value) : value]);
    series = await api.put(path`series/${series.id}`, Object.fromEntries(changes));
    show();
    onSaved();
  });

  show();
  const form = html(
    "form.controls",
    { onsubmit },
    field("Kind", controls.kind),
    field("Unit of returns", controls.unit),
    field("Publication lag, days", controls.publication_lag_days),
    html("button", "Save"),
  );
  const note = "A change refits every model that reads this series";
  return panel({ title: "Definition", note }, html("div.stack", form, outlet));
}
