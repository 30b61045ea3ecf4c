// Signals that a step makes from a series. Richer ones, defined through the API, are kept as they are.

import { fill, html } from "../../dom.js";
import { button, field, select } from "../../widgets/fields.js";
import { panel } from "../../widgets/panel.js";
import { column, numeric, table } from "../../widgets/table.js";

const STEPS = {
  growth: { label: "Growth", takes: ["periods"] },
  change: { label: "Change", takes: ["periods"] },
  mean: { label: "Moving mean", takes: ["periods"] },
  lag: { label: "Lag", takes: ["periods"] },
  minus: { label: "Minus", takes: ["series"] },
  over: { label: "Divided by", takes: ["series"] },
  correlation: { label: "Correlation", takes: ["series", "periods"] },
};

export function derivedSignals(stored, initial) {
  const ids = stored.map(({ id }) => id);
  const signals = new Map(initial.map((signal) => [signal.name, signal]));
  const source = select(ids);
  const op = select(
    Object.entries(STEPS).map(([name, { label }]) => [name, label]),
    { onchange: showArguments },
  );
  const inputs = {
    series: select(ids),
    periods: html("input", { type: "number", min: 1, value: 12 }),
  };
  const fields = {
    series: field("Other series", inputs.series),
    periods: field("Periods", inputs.periods),
  };
  const list = html("div");

  function showArguments() {
    for (const [name, element] of Object.entries(fields))
      element.hidden = !STEPS[op.value].takes.includes(name);
  }

  function add() {
    const values = { series: inputs.series.value, periods: Number(inputs.periods.value) };
    const step = {
      op: op.value,
      ...Object.fromEntries(STEPS[op.value].takes.map((name) => [name, values[name]])),
    };
    const name = [source.value, ...Object.values(step)].join("_");
    signals.set(name, { name, series: source.value, steps: [step] });
    show();
  }

  function show() {
    const remove = (name) => () => {
      signals.delete(name);
      show();
      source.focus();
    };
    const columns = [
      column("Name", ({ name }) => name),
      column("Made from", recipe),
      numeric("", ({ name }) => button("Remove", remove(name), "small")),
    ];
    fill(list, signals.size > 0 && table(columns, [...signals.values()]));
  }

  showArguments();
  show();
  const builder = html(
    "div.controls",
    field("Series", source),
    field("Step", op),
    Object.values(fields),
    button("Add signal", add),
  );
  const note = "Such as inflation from a price index, or the spread between two rates";
  return {
    element: panel({ title: "Derived signals", note }, html("div.stack", builder, list)),
    read: () => [...signals.values()],
  };
}

function recipe({ series, steps, model, inputs }) {
  if (model) return `${model} model${inputs.length ? ` of ${inputs.join(", ")}` : ""}`;
  const step = ({ op, series: other, periods }) => [op, other, periods].filter(Boolean).join(" ");
  return [series, ...steps.map(step)].join(", then ");
}
