// The panels about one forecast. Those that make the server walk load after the others.

import { path } from "../../api.js";
import { legend, levelColour } from "../../charts/canvas.js";
import { treeChart } from "../../charts/tree.js";
import { html } from "../../dom.js";
import { panel, region } from "../../widgets/panel.js";
import { empty } from "../../widgets/states.js";
import { changesView } from "./changes.js";
import { fanView } from "./fan.js";
import { headline } from "./headline.js";
import { leadersTable, levelsTable } from "./levels.js";
import { scenarioPanel } from "./scenario.js";
import { timelineView } from "./timeline.js";

const SIGNALS_IN_SMALL_TREE = 12;

export function modelPanels(api, target, replay) {
  const [top, fan, tree, levels, leaders, timeline, changes] = Array.from({ length: 7 }, () =>
    region(),
  );
  const scenario = scenarioPanel(api);
  const grid = html(
    "div.grid",
    panel({ title: "Fan", note: "Recent history, then each level's 90% interval" }, fan),
    panel({ title: "Signal tree", note: "A thicker edge joins more similar signals" }, tree),
    panel({ title: "Levels", note: "Each conditions on one more signal of the path" }, levels),
    panel(
      { title: "Likely leaders", note: "The chance that a signal leads the target now" },
      leaders,
    ),
    panel(
      { title: "Which signal led when", note: "Choose a day to replay it", wide: true },
      timeline,
    ),
    scenario.element,
    panel({ title: "Why it moved", note: "Against the forecast published before it" }, changes),
  );
  let drawn = { forecast: null, walk: null };

  async function update(model, forecast, as_of) {
    top.show(headline(forecast, target, as_of));
    grid.classList.toggle("is-stale", forecast.stale);
    // A forecast that only turned stale has the same figures. Its walk is that of all horizons.
    const walk = String([forecast.model_version, forecast.as_of]);
    if (drawn.forecast === String([walk, forecast.horizon])) return;
    const walkIsNew = drawn.walk !== walk;
    const mine = (drawn = { forecast: String([walk, forecast.horizon]), walk });

    grid.classList.toggle("large-tree", model.signals.length > SIGNALS_IN_SMALL_TREE);
    grid.classList.toggle("no-leaders", !forecast.leaders.length);
    levels.show(levelsTable(forecast));
    leaders.show(leadersTable(forecast));
    scenario.update(model, forecast, as_of);
    await Promise.all([
      fan.load(() => fanView(api, model, forecast, target, as_of)),
      walkIsNew && tree.load(() => treeView(api, model, as_of)),
      changes.load(() => changesView(api, forecast)),
    ]);
    if (walkIsNew && drawn.walk === mine.walk)
      timeline.load(() => timelineView(api, forecast, as_of, replay));
  }

  return { element: html("div.stack", top, grid), update };
}

async function treeView(api, model, as_of) {
  const tree = await api.compute(path`models/${model.id}/tree`, { as_of });
  const excluded = tree.excluded.map(({ signal, reason }) => `${signal} (${reason})`);
  const levels = tree.path.map((_, level) => [levelColour(level), `Level ${level}`]);
  return [
    tree.nodes.length
      ? [treeChart(tree, model.target), legend(["ink", "Target"], ...levels)]
      : empty("No tree", "No signal is usable, so the forecast rests on the target alone."),
    excluded.length > 0 && html("p.footnote", `Left out: ${excluded.join("; ")}`),
  ];
}
