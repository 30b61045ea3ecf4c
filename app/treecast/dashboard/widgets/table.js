// Tables, which show a long list a part at a time.

import { html } from "../dom.js";
import { whole } from "../format.js";
import { button } from "./fields.js";

const PART = 100;

/** A column's `kind` is `text`, `numeric` or `graphic`; with `minor` a phone leaves it out. */
export const column = (title, cell, kind = "text") => ({ title, cell, kind });
export const numeric = (title, cell) => column(title, cell, "numeric");
export const minor = (given) => ({ ...given, kind: `${given.kind}.minor` });

export function table(columns, rows, { first = PART, rowClass } = {}) {
  const used = columns.filter(Boolean);
  const body = html("tbody");
  const more = button("", () => extend(PART), "quiet");

  function extend(count) {
    const shown = body.rows.length;
    for (const row of rows.slice(shown, shown + count)) {
      const cells = used.map(({ cell, kind }) => html(`td.${kind}`, cell(row)));
      body.append(html("tr", { class: rowClass?.(row) }, cells));
    }
    more.textContent = `Show more (${whole(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  }

  extend(first);
  const head = used.map(({ title, kind }) => html(`th.${kind}`, { scope: "col" }, title));
  return html("div.table", html("table", html("thead", html("tr", head)), body), more);
}
