// Every definition that a model has had, and the way back to one.

import { path } from "../../api.js";
import { html } from "../../dom.js";
import { count, instant } from "../../format.js";
import { go } from "../../shell/address.js";
import { badge } from "../../widgets/badges.js";
import { action, button } from "../../widgets/fields.js";
import { panel, region } from "../../widgets/panel.js";
import { column, minor, numeric, table } from "../../widgets/table.js";

export function versionsPanel(api, id) {
  const [list, outlet] = [region(), html("div")];
  let listed = null;

  const restore = (version) =>
    action(outlet, async () => {
      if (!confirm(`Put ${id} back to version ${version}? Its live forecast will change.`)) return;
      update((await api.post(path`models/${id}/versions/${version}/restore`)).version);
    });

  const remove = action(outlet, async () => {
    if (!confirm(`Delete ${id}? Its published forecasts stay on the record.`)) return;
    await api.delete(path`models/${id}`);
    go("");
  });

  function update(current) {
    if (current === listed) return;
    listed = current;
    list.load(async () => {
      const versions = await api.list(path`models/${id}/versions`);
      return table(
        [
          column("Version", ({ version }) => version),
          column("Made", ({ created_at }) => instant(created_at)),
          minor(column("Target", ({ target }) => target)),
          minor(column("Preset", ({ preset }) => preset)),
          minor(column("Horizons", ({ horizons }) => horizons.join(", "))),
          minor(column("Signals", ({ signals }) => count(signals.length, "signal"))),
          numeric("", ({ version }) =>
            version === current
              ? badge("neutral", "Current")
              : button("Restore", restore(version), "small"),
          ),
        ],
        versions.sort((a, b) => b.version - a.version),
        { first: 5 },
      );
    });
  }

  const controls = button("Delete model", remove, "quiet");
  return { element: panel({ title: "Versions", controls }, outlet, list), update };
}
