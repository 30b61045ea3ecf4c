// One model: its latest forecast, or the replay of a past day.

import { path } from "../../api.js";
import { fill, html } from "../../dom.js";
import { count, periods } from "../../format.js";
import { noteAddress } from "../../shell/address.js";
import { watch } from "../../watch.js";
import { segments } from "../../widgets/fields.js";
import { linkButton, seriesLink } from "../../widgets/links.js";
import { heading, region } from "../../widgets/panel.js";
import { failure, loading } from "../../widgets/states.js";
import { datePicker } from "./date-picker.js";
import { modelPanels } from "./panels.js";
import { versionsPanel } from "./versions.js";

export async function modelPage(api, query) {
  const model = await api.get(path`models/${query.id}`);
  const target = await api.get(path`series/${model.target}`);
  const asked = Number(query.horizon);
  const view = {
    horizon: model.horizons.includes(asked) ? asked : model.horizons[0],
    as_of: query.as_of,
  };
  const picker = datePicker(view.as_of, target, (as_of) => change({ as_of }));
  const panels = modelPanels(api, target, picker.choose);
  const versions = versionsPanel(api, model.id);
  const [subtitle, content] = [html("span"), region(loading())];
  let following = new AbortController();

  function change(changes) {
    noteAddress("model", { id: model.id, ...Object.assign(view, changes) });
    follow();
  }

  function introduce(current) {
    fill(subtitle, describe(current));
    versions.update(current.version);
  }

  function show(found) {
    // Another target or other horizons need other controls: build the page again.
    if (
      String([found.model.target, found.model.horizons]) !== String([model.target, model.horizons])
    ) {
      return dispatchEvent(new HashChangeEvent("hashchange"));
    }
    introduce(found.model);
    if (!found.forecast) return content.show(awaited(found.model));
    panels.update(found.model, found.forecast, view.as_of);
    content.ariaBusy = null;
    if (!panels.element.isConnected) content.show(panels.element);
  }

  function follow() {
    following.abort();
    following = new AbortController();
    content.ariaBusy = "true";
    const moment = { ...view };
    watch(AbortSignal.any([api.signal, following.signal]), {
      seconds: 2,
      read: () => readForecast(api, model.id, moment),
      until: () => Boolean(moment.as_of),
      show,
      fail(error) {
        content.show(failure(error, follow));
        // A replay is too much work to try again unasked.
        if (moment.as_of) following.abort();
      },
    });
  }

  follow();
  introduce(model);
  const horizons = model.horizons.map((horizon) => [horizon, periods(horizon, target.frequency)]);
  return [
    heading(
      model.id,
      subtitle,
      segments("Horizon", horizons, view.horizon, (horizon) => change({ horizon })),
      picker.element,
      html(
        "div.controls",
        linkButton("evidence", { model: model.id }, "Backtest"),
        linkButton("define", { id: model.id }, "Edit"),
      ),
    ),
    html("div.stack", content, versions.element),
  ];
}

/** The model, and its forecast unless it has none yet. Without `as_of` nothing is computed. */
async function readForecast(api, id, { horizon, as_of }) {
  const model = await api.get(path`models/${id}`);
  const query = { model: id, horizon };
  if (!model.horizons.includes(horizon)) return { model };
  if (as_of) return { model, forecast: await api.compute("forecast", { ...query, as_of }) };
  const served =
    model.status === "ready" ||
    (await api.list("forecasts", { ...query, latest: true })).length > 0;
  return { model, forecast: served && (await api.get("forecast", query)) };
}

const describe = ({ target, signals, preset, version }) => [
  "Return of ",
  seriesLink(target),
  ` · ${count(signals.length, "signal")} · ${preset} preset · version ${version}`,
];

const awaited = ({ status, error }) =>
  status === "failed"
    ? html("p.banner.bad", { role: "alert" }, `This model has no forecast. ${error.message}`)
    : loading("Waiting for the worker to fit this model…");
