// An upload's parameters, as a form that points at those which a refusal names.

import { html } from "../../dom.js";
import { field, select } from "../../widgets/fields.js";

const TYPING_MS = 600;

const choice =
  (...choices) =>
  () =>
    select([["", "Automatic"], ...choices]);
const box = (attributes) => () => html("input", { placeholder: "Automatic", ...attributes });
const lines = (placeholder) => () => html("textarea", { rows: 1, placeholder });

/** Each is `name: [label, control]`. */
const USUAL = {
  kind: [
    "Kind",
    () =>
      select([
        ["", "Indicator, or as stored"],
        ["price", "Price"],
        ["return", "Return"],
      ]),
  ],
  column: ["Columns, one a line", lines("All")],
  series: ["Series id", box({ placeholder: "From the header" })],
  frequency: ["Frequency", choice("daily", "weekly", "monthly", "quarterly", "annual")],
};
const RARER = {
  unit: ["Unit of returns", choice("decimal", "percent")],
  publication_lag_days: ["Publication lag, days", box({ type: "number", min: 0 })],
  available_at: ["Available at", box({ placeholder: "2024-12-31T21:00:00Z" })],
  on_conflict: [
    "A different value is",
    () =>
      select([
        ["", "A revision"],
        ["correct", "A correction"],
      ]),
  ],
  day_first: ["03/04 is", choice(["true", "3 April"], ["false", "March 4"])],
  decimal: ["Decimal mark", choice("point", "comma")],
  delimiter: ["Delimiter", choice("comma", "semicolon", "tab", "pipe")],
  date_column: ["Date column", box()],
  missing: ["Marks of no value, one a line", lines("The usual")],
  sheet: ["Sheet", box({ placeholder: "The first" })],
  table: ["Table", box({ type: "number", min: 1, placeholder: "1" })],
};

/** `onEdit` is called at each keystroke, and `onSettled` once the typing pauses. */
export function parameterForm(onSettled, onEdit) {
  const controls = new Map();
  const group = (parameters) =>
    html(
      "div.fields",
      Object.entries(parameters).map(([name, [label, build]]) => {
        controls.set(name, Object.assign(build(), { name }));
        return field([label, " ", html("code", name)], controls.get(name));
      }),
    );
  const usual = group(USUAL);
  const rarer = html("details", html("summary", "More parameters"), group(RARER));
  let typing;

  function oninput({ target }) {
    onEdit();
    clearTimeout(typing);
    typing = setTimeout(onSettled, target.type === "select-one" ? 0 : TYPING_MS);
  }

  const valueOf = ({ type, value }) => (type === "textarea" ? value.split("\n") : value.trim());
  const read = () =>
    Object.fromEntries([...controls].map(([name, control]) => [name, valueOf(control)]));

  function pointAt(problem) {
    const named = (name) =>
      problem?.errors.some((each) => each.field === name) ||
      new RegExp(`\`${name}[\`=]|\\b${name}=`).test(problem?.message);
    for (const [name, control] of controls) {
      control.ariaInvalid = named(name) ? "true" : null;
      if (named(name) && name in RARER) rarer.open = true;
    }
    if (!element.contains(document.activeElement)) element.querySelector("[aria-invalid]")?.focus();
  }

  const element = html("div.stack", { oninput }, usual, rarer);
  return { element, read, pointAt };
}
