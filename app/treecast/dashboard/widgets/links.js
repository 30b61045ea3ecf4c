// Links between the dashboard's pages.

import { html } from "../dom.js";
import { address } from "../shell/address.js";

export const link = (page, query, label) => html("a", { href: address(page, query) }, label);

export const linkButton = (page, query, label, kind = "plain") =>
  html(`a.button.${kind}`, { href: address(page, query) }, label);

export const seriesLink = (id) => link("series", { id }, id);
