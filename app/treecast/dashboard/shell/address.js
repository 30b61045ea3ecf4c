// A view's state is in the address, as in #/model?id=sp500&as_of=2008-10-10, so it can be shared.

import { queryString } from "../api.js";

export const address = (page, query = {}) => `#/${page}${queryString(query)}`;

export function readAddress() {
  const [page, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function go(page, query) {
  location.hash = address(page, query);
}

/** Records a change that the page has made by itself. The back button undoes it. */
export function noteAddress(page, query) {
  history.pushState(null, "", address(page, query));
}
