// Tables, which show a long list a part at a time.

import { html } from "../dom.js";
import { whole } from "../format.js";
import { button } from "./fields.js";

const PART = 100;

/** A column's `kind` is `text`, `numeric` or `graphic`; with `minor` a phone leaves it out. */
export const column = (title, cell, kind = "text") => ({ title, cell, kind });
export const numeric = (title, cell) => column(title, cell, "numeric");
export const minor = (given) => ({ ...given, kind: `${given.kind}.minor` });

/** Its element has `added`, the rows asked for beyond the `first`, and `extend(count)`. */
export function table(columns, rows, { first = PART, rowClass } = {}) {
  const used = columns.filter(Boolean);
  const body = html("tbody");
  const more = button("", () => extend(PART), "quiet");
  const head = used.map(({ title, kind }) => html(`th.${kind}`, { scope: "col" }, title));
  const element = html("div.table", html("table", html("thead", html("tr", head)), body), more);

  function extend(count) {
    element.added += count;
    for (const row of rows.slice(body.rows.length, first + element.added)) {
      const cells = used.map(({ cell, kind }) => html(`td.${kind}`, cell(row)));
      body.append(html("tr", { class: rowClass?.(row) }, cells));
    }
    more.textContent = `Show more (${whole(rows.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === rows.length;
  }

  Object.assign(element, { added: 0, extend }).extend(0);
  return element;
}
