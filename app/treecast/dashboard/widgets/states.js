// What stands in for content that is loading, absent or refused.

import { Problem } from "../api.js";
import { html } from "../dom.js";

const LISTED_ERRORS = 8;

export const loading = (label = "Loading…") => html("p.state.loading", { role: "status" }, label);

export const empty = (title, ...advice) =>
  html(
    "div.state",
    html("strong", title),
    advice.map((part) => html("p", part)),
  );

export const banner = (tone, title, ...details) =>
  html(`div.banner.${tone}`, html("strong", title), html("div", details));

const withCode = (message) =>
  message.split("`").map((part, index) => (index % 2 ? html("code", part) : part));

export const notices = (list) =>
  list.length > 0 &&
  html(
    "ul.notices",
    list.map(({ message }) => html("li", withCode(message))),
  );

export function failure(error, retry) {
  if (!(error instanceof Problem)) console.error(error);
  const rows = (error.errors ?? []).filter((each) => !error.message.includes(each.message));
  const place = ({ row, column, field }) =>
    [row && `Row ${row}`, column, field].filter(Boolean).join(", ");
  return html(
    "div.banner.bad",
    { role: "alert" },
    html(
      "div",
      withCode(error.message),
      notices(
        rows
          .slice(0, LISTED_ERRORS)
          .map((each) => ({ message: `${place(each)}: ${each.message}` })),
      ),
    ),
    retry && html("button", { type: "button", onclick: retry }, "Try again"),
  );
}
