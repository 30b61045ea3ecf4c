// Drop a file, see how it would be read, adjust, confirm. Nothing is stored before that.

import { fill, html } from "../../dom.js";
import { count } from "../../format.js";
import { action, button } from "../../widgets/fields.js";
import { panel, region } from "../../widgets/panel.js";
import { banner, failure } from "../../widgets/states.js";
import { parameterForm } from "./parameters.js";
import { countsSentence, readingView } from "./reading.js";

export function uploadPanel(api, onStored) {
  const [work, input] = [
    html("div"),
    html("input.unseen", { type: "file", onchange: () => take(input.files) }),
  ];
  const hover = (over) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", over);
  };
  const ondrop = (event) => {
    hover(false)(event);
    take(event.dataTransfer.files);
  };
  const zone = html(
    "label.drop",
    { ondragover: hover(true), ondragleave: hover(false), ondrop },
    input,
    html("strong", "Drop a file here, or choose one"),
    html("span.muted", "CSV, Excel or Parquet. You see how it is read before anything is stored."),
  );

  function take(files) {
    if (files.length > 1)
      fill(work, banner("info", "One file at a time", "Each has its own preview."));
    else if (files.length) fill(work, review(api, files[0], finish));
    input.value = "";
  }

  function finish(file, result) {
    fill(
      work,
      result &&
        html(
          "div",
          { role: "status" },
          banner("good", `Stored ${file.name}`, countsSentence(result)),
        ),
    );
    input.focus();
    onStored();
  }

  return html("div.stack", zone, work);
}

function review(api, file, finish) {
  const [reading, outlet] = [region(), html("div")];
  const parameters = parameterForm(preview, () => (store.disabled = true));
  const store = button(
    "Store",
    action(outlet, async () => finish(file, await api.upload(file, previewed))),
    "primary",
  );
  // What is stored is what was shown, whatever the form says by then.
  let previewed = null;

  function preview() {
    const query = (previewed = parameters.read());
    store.disabled = true;
    fill(outlet);
    reading.load(async () => {
      try {
        const result = await api.upload(file, { ...query, dry_run: true });
        if (query !== previewed) return null;
        parameters.pointAt(null);
        store.disabled = JSON.stringify(parameters.read()) !== JSON.stringify(query);
        store.textContent = `Store ${count(result.series.length, "series", "series")}`;
        return readingView(result);
      } catch (error) {
        if (![409, 422].includes(error.status)) throw error;
        if (query === previewed) parameters.pointAt(error);
        return failure(error);
      }
    });
  }

  preview();
  const controls = html(
    "div.controls",
    button("Discard", () => finish(file, null)),
    store,
  );
  const note = "A preview: nothing is stored yet";
  return panel(
    { title: file.name, note, controls },
    html("div.stack", outlet, parameters.element, reading),
  );
}
