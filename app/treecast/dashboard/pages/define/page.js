// Defines a model from the stored series, or changes one.

import { path, Problem } from "../../api.js";
import { html } from "../../dom.js";
import { go } from "../../shell/address.js";
import { action, field, select } from "../../widgets/fields.js";
import { linkButton } from "../../widgets/links.js";
import { heading, panel } from "../../widgets/panel.js";
import { empty } from "../../widgets/states.js";
import { derivedSignals } from "./derived.js";
import { plainSignals } from "./plain.js";

const PRESETS = [
  ["calibrated", "Calibrated (default)"],
  ["paper", "Paper (for study only)"],
];

export async function definePage(api, query) {
  const [series, model] = await Promise.all([
    api.list("series"),
    query.id && api.get(path`models/${query.id}`),
  ]);
  const top = model
    ? heading(`Edit ${model.id}`, "Saving makes a new version. Earlier ones can be restored.")
    : heading("Define a model", "A target to forecast, and the signals that may lead it.");
  const targets = series.filter(({ kind }) => kind !== "indicator").map(({ id }) => id);
  if (!targets.length) {
    const advice =
      "A target has the kind price or return. Set it at the upload, or on the series' page.";
    return [
      top,
      html(
        "div.panel",
        empty("Nothing to forecast yet", advice, linkButton("data", {}, "Upload a file")),
      ),
    ];
  }
  return [top, definitionForm(api, series, targets, model)];
}

function definitionForm(api, series, targets, model) {
  const { signals = [], settings = {} } = model || {};
  const wholeNumber = (value, placeholder) => html("input", { type: "number", value, placeholder });
  const id = html("input", { required: true, value: model?.id, disabled: Boolean(model) });
  const target = select(targets, { value: model?.target });
  const preset = select(PRESETS, { value: model?.preset });
  const horizons = html("input", {
    value: model?.horizons.join(", "),
    placeholder: "1, 5, 21 if daily",
    pattern: "[\\d, ]*",
  });
  const levels = wholeNumber(settings.max_levels, "4");
  const delay = wholeNumber(settings.delay, "Not stated");
  const plain = plainSignals(
    series,
    signals.filter((each) => typeof each === "string"),
  );
  const derived = derivedSignals(
    series,
    signals.filter((each) => typeof each !== "string"),
  );
  const outlet = html("div");

  const onsubmit = action(outlet, async () => {
    const name = asId(id.value);
    if (!model) await refuseIfTaken(api, name);
    const given = ({ value }) => (value === "" ? undefined : Number(value));
    const saved = await api.put(path`models/${name}`, {
      target: target.value,
      preset: preset.value,
      horizons: horizons.value.match(/\d+/g)?.map(Number),
      settings: { ...settings, max_levels: given(levels), delay: given(delay) },
      signals: [...plain.read(), ...derived.read()],
    });
    go("model", { id: saved.id });
  });
  id.pattern = ".*[\\p{L}\\p{N}].*";
  id.title = "A name needs a letter or a digit";

  return html(
    "form.stack",
    { onsubmit },
    panel(
      { title: "Model" },
      html(
        "div.fields",
        field("Name", id),
        field("Target", target),
        field("Preset", preset),
        field("Horizons, in rows", horizons),
        field("Most levels", levels),
        field("Delay of signals, in rows", delay),
      ),
    ),
    plain.element,
    derived.element,
    outlet,
    html(
      "div.controls",
      html("button.primary", "Save model"),
      linkButton(model ? "model" : "", { id: model?.id }, "Cancel"),
    ),
  );
}

/** As the server would store it, so that no other spelling can stand for a model unnoticed. */
const asId = (name) =>
  name
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_.-]+/gu, "_");

/** A PUT would silently replace a live model of that name. */
async function refuseIfTaken(api, name) {
  if ((await api.list("models")).some(({ id }) => id === name)) {
    throw new Problem(
      409,
      `There is a model named ${name} already. Choose another name, or edit it from its page.`,
    );
  }
}
