// Chooses the series that are signals as they are.

import { fill, html } from "../../dom.js";
import { count, whole } from "../../format.js";
import { button, checkbox, filterBox, matches } from "../../widgets/fields.js";
import { panel } from "../../widgets/panel.js";

const MOST_SHOWN = 500;

export function plainSignals(series, initial) {
  const chosen = new Set(initial);
  const [list, tally] = [html("div.choices"), html("p.footnote", { role: "status" })];
  const filter = filterBox("Filter series", show);
  const found = () => series.filter(({ id }) => matches(filter, id));

  function set(id, wanted) {
    chosen[wanted ? "add" : "delete"](id);
  }

  function showTally() {
    const hidden = found().length - MOST_SHOWN;
    const more = hidden > 0 ? ` Filter to see ${whole(hidden)} more.` : "";
    tally.textContent = `${count(chosen.size, "series", "series")} chosen.${more}`;
  }

  function choice({ id, kind, frequency }) {
    const onchange = ({ target }) => {
      set(id, target.checked);
      showTally();
    };
    const about = html("span.muted", [frequency, kind].filter(Boolean).join(" "));
    return checkbox([id, " ", about], html("input", { checked: chosen.has(id), onchange }));
  }

  function show() {
    fill(list, found().slice(0, MOST_SHOWN).map(choice));
    showTally();
  }

  const setAll = (wanted) => () => {
    for (const { id } of found()) set(id, wanted);
    show();
  };

  show();
  const controls = html(
    "div.controls",
    filter,
    button("All", setAll(true)),
    button("None", setAll(false)),
  );
  const note = "A series as it is, or its return if it is a price";
  return {
    element: panel({ title: "Signals", note, controls }, list, tally),
    read: () => [...chosen],
  };
}
