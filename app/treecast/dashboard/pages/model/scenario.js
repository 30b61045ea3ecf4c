// What the forecast would be if one signal had another value.

import { path } from "../../api.js";
import { fill, html } from "../../dom.js";
import { fineChange, number, range, share, text } from "../../format.js";
import { field, options, select } from "../../widgets/fields.js";
import { panel, region } from "../../widgets/panel.js";
import { empty } from "../../widgets/states.js";
import { column, minor, numeric, table } from "../../widgets/table.js";

export function scenarioPanel(api) {
  const signal = select([], { required: true, onchange: () => showValue() });
  const value = html("input", { type: "number", step: "any", required: true });
  const result = region();
  const form = html(
    "form.controls",
    { onsubmit: submit },
    field("Signal", signal),
    field("Value", value),
    html("button", "Try it"),
  );
  let subject;

  function update(model, forecast, as_of) {
    const names = model.signals.map((each) => each.name ?? each);
    const chosen = names.includes(signal.value) && value.value ? signal.value : forecast.attachment;
    subject = { forecast, as_of: as_of || undefined };
    fill(signal, options(names));
    signal.value = chosen ?? names[0];
    form.hidden = !names.length;
    result.show(
      names.length ? comparison([["As it is", forecast]]) : empty("This model has no signals"),
    );
    showValue();
  }

  /** The forecast has the values on its path. The others need the panel, so they wait until asked. */
  async function showValue() {
    const { model, origin, levels } = subject.forecast;
    const name = signal.value;
    let now = levels.find((level) => level.signal === name)?.value;
    value.placeholder = "";
    if (now === undefined && document.activeElement === signal) {
      const query = { as_of: subject.as_of, from: origin, to: origin };
      const cells = await api.compute(path`models/${model}/signals`, query).catch(() => null);
      now = cells?.rows[0]?.[name];
    }
    if (signal.value === name && Number.isFinite(now)) value.placeholder = `now ${number(now)}`;
  }

  function submit(event) {
    event.preventDefault();
    const { forecast, as_of } = subject;
    const signals = { [signal.value]: value.valueAsNumber };
    const title = `${signal.value} at ${number(value.valueAsNumber)}`;
    const body = { model: forecast.model, horizon: forecast.horizon, as_of, signals };
    result.load(async () =>
      comparison([
        ["As it is", forecast],
        [title, await api.post("forecast/scenario", body)],
      ]),
    );
  }

  const note = "The forecast with another value on the last row. Nothing is stored";
  return { element: panel({ title: "What if", note }, html("div.stack", form, result)), update };
}

const comparison = (cases) =>
  table(
    [
      column("Case", ([title]) => title),
      numeric("Estimate", ([, { estimate }]) => fineChange(estimate)),
      numeric("90% interval", ([, { interval }]) => range(interval)),
      minor(numeric("Chance up", ([, { probability_up }]) => share(probability_up))),
      minor(column("Led by", ([, { attachment }]) => text(attachment))),
    ],
    cases,
  );
