// One backtest: its progress while it runs, and then its results.

import { path } from "../../api.js";
import { fill, html } from "../../dom.js";
import { whole } from "../../format.js";
import { watch } from "../../watch.js";
import { action, button } from "../../widgets/fields.js";
import { panel } from "../../widgets/panel.js";
import { banner, failure, loading } from "../../widgets/states.js";
import { resultsView } from "./results.js";

const hasEnded = ({ status }) => !["queued", "running"].includes(status);

export function jobView(api, id, models, onEnd) {
  const element = html("div", loading());
  const bar = html("progress", { max: 1, "aria-label": "Backtest progress" });
  const [stage, outlet] = [html("p.muted"), html("div")];
  const cancel = action(outlet, async () => {
    // To delete a backtest that has just ended would remove its results.
    if (!hasEnded(await read())) await api.delete(path`backtests/${id}`);
    pollNow();
  });
  const running = panel(
    { title: "Backtest under way", controls: button("Cancel", cancel) },
    html("div.stack", bar, stage, outlet),
  );
  const read = () => api.get(path`backtests/${id}`);

  function show(backtest) {
    const { status, progress, error } = backtest;
    if (hasEnded(backtest)) onEnd();
    if (status === "done") return fill(element, resultsView(api, backtest, models));
    if (status === "failed") return fill(element, banner("bad", "The backtest failed", error));
    if (status === "cancelled") return fill(element, banner("info", "The backtest was cancelled"));
    bar.value = progress;
    stage.textContent =
      status === "queued" ? "Waiting for a worker…" : `${whole(100 * progress)}% done`;
    if (!running.isConnected) fill(element, running);
  }

  const fail = (error) => fill(element, failure(error));
  const pollNow = watch(api.signal, { seconds: 0.5, read, show, fail, until: hasEnded });
  return element;
}
