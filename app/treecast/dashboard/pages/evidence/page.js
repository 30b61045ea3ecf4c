// Starts backtests, and shows one of them.

import { html } from "../../dom.js";
import { instant, text } from "../../format.js";
import { go } from "../../shell/address.js";
import { badge, verdictBadge } from "../../widgets/badges.js";
import { action, checkbox, field, select } from "../../widgets/fields.js";
import { link, linkButton } from "../../widgets/links.js";
import { heading, panel, region } from "../../widgets/panel.js";
import { empty } from "../../widgets/states.js";
import { column, minor, table } from "../../widgets/table.js";
import { jobView } from "./job.js";

const SHUFFLES = 20;
const LISTED = 50;

export async function evidencePage(api, query) {
  const top = heading(
    "Evidence",
    "A backtest scores each forecast that a model would have made, on what was known then.",
  );
  const recent = async () => (await api.get("backtests", { limit: LISTED })).backtests;
  const [models, backtests] = await Promise.all([api.list("models"), recent()]);
  if (!models.length && !query.backtest) {
    return [
      top,
      html("div.panel", empty("No model to test", linkButton("define", {}, "Define a model"))),
    ];
  }
  const history = region(historyTable(backtests));
  const listBacktests = () => history.load(async () => historyTable(await recent()));
  const chosen = models.find(({ id }) => id === query.model);
  const shown = query.backtest ?? (chosen && latestOf(chosen, backtests)?.id);
  return [
    top,
    html(
      "div.stack",
      backtestForm(api, models, query.model),
      shown && jobView(api, shown, models, listBacktests),
      panel({ title: "Recent backtests" }, history),
    ),
  ];
}

/** A backtest of an earlier version would be evidence about another definition. */
const latestOf = ({ id, version }, backtests) =>
  backtests.find(
    ({ model, model_version, status }) =>
      model === id && model_version === version && status !== "cancelled",
  );

function backtestForm(api, models, chosen) {
  const ids = models.map(({ id }) => id);
  const model = select(ids, { required: true, value: ids.includes(chosen) ? chosen : null });
  const [from, to] = [html("input", { type: "date" }), html("input", { type: "date" })];
  const [garch, shuffles, protocol] = [html("input"), html("input"), html("input")];
  const outlet = html("div");
  const onsubmit = action(outlet, async () => {
    const { id } = await api.post("backtests", {
      model: model.value,
      from: from.value || undefined,
      to: to.value || undefined,
      quantiles: [0.05, 0.5, 0.95],
      baselines: ["historical", "no_signals", "level_0", ...(garch.checked ? ["garch"] : [])],
      shuffles: shuffles.checked ? SHUFFLES : undefined,
      paper_protocol: protocol.checked,
    });
    go("evidence", { model: model.value, backtest: id });
  });
  return html(
    "form.panel.stack",
    { onsubmit, "aria-label": "New backtest" },
    html(
      "div.controls",
      field("Model", model),
      field("First origin", from),
      field("Last origin", to),
      checkbox("GARCH baseline", garch),
      checkbox(`${SHUFFLES} shuffled runs`, shuffles),
      checkbox("The paper's protocol", protocol),
      html("button.primary.last", "Run backtest"),
    ),
    outlet,
  );
}

function historyTable(backtests) {
  if (!backtests.length) return empty("No backtest yet", "Choose a model above, and run one.");
  const outcome = ({ status, results }) => {
    if (results) return verdictBadge(results[0].verdict);
    if (status === "failed") return badge("bad", "Failed");
    return badge("neutral", status === "cancelled" ? "Cancelled" : "Under way");
  };
  return table(
    [
      column("Started", ({ id, model, created_at }) =>
        link("evidence", { model, backtest: id }, instant(created_at)),
      ),
      column("Model", ({ model }) => model ?? "not saved"),
      minor(column("Version", ({ model_version }) => text(model_version))),
      minor(
        column("Origins", ({ request }) => `${request.from ?? "start"} to ${request.to ?? "end"}`),
      ),
      column("At its first horizon", outcome),
    ],
    backtests,
    { first: 8 },
  );
}
