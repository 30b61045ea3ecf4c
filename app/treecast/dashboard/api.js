// Every call to the server. Paths are relative, so the dashboard works under a proxy's prefix.

import { askForKey, currentKey } from "./shell/key.js";

const PATIENCE_MS = 15_000;

/** A refusal by the server, or with status 0 its silence. */
export class Problem extends Error {
  constructor(status, detail, errors = []) {
    super(detail);
    Object.assign(this, { status, errors });
  }
}

/** A template tag that escapes each value: path`models/${id}/tree`. */
export const path = (strings, ...values) => String.raw(strings, ...values.map(encodeURIComponent));

/** A list repeats its name; null, undefined and "" are left out. */
export function queryString(query) {
  const pairs = Object.entries(query)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value ?? ""]))
    .filter(([, value]) => value !== "");
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** The calls of one view, which end when `signal` says that it is gone. */
export function client(signal) {
  async function call(method, route, query, body, patience) {
    const response = await send(method, route + queryString(query), body, signal, patience);
    return response.status === 204 ? null : response.json();
  }
  const get = (route, query = {}) => call("GET", route, query, undefined, PATIENCE_MS);
  return {
    signal,
    get,
    /** A GET that makes the server walk through history, and so has no time limit. */
    compute: (route, query = {}) => call("GET", route, query),
    post: (route, body) => call("POST", route, {}, JSON.stringify(body)),
    put: (route, body) => call("PUT", route, {}, JSON.stringify(body)),
    delete: (route) => call("DELETE", route, {}),
    upload: (file, query) => call("POST", "observations", query, file.slice()),
    file: async (route, query) =>
      (await send("GET", route + queryString(query), undefined, signal)).blob(),
    /** The items of all of a list's pages. */
    async list(route, query = {}) {
      const pages = [await get(route, query)];
      while (pages.at(-1).next)
        pages.push(await get(route, { ...query, cursor: pages.at(-1).next }));
      return pages.flatMap((page) => page[route.split("/").at(-1)]);
    },
  };
}

async function send(method, address, body, signal, patience) {
  for (;;) {
    const key = await currentKey();
    const response = await fetch(address, {
      method,
      body,
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      signal: patience ? AbortSignal.any([signal, AbortSignal.timeout(patience)]) : signal,
    }).catch(() => {
      signal.throwIfAborted();
      throw new Problem(0, "The server does not answer.");
    });
    if (response.ok) return response;
    const { detail, errors } = await response.json().catch(() => ({}));
    const reason = detail ?? `The server answered ${response.status} ${response.statusText}.`;
    if (response.status !== 401) throw new Problem(response.status, reason, errors);
    // Calls that were refused together share one prompt.
    if (key === (await currentKey())) await askForKey(reason);
  }
}
