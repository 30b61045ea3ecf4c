// Cards and headings, and regions that load their own content.

import { fill, html, refill } from "../dom.js";
import { failure, loading } from "./states.js";

export const heading = (title, subtitle, ...controls) =>
  html(
    "div.heading",
    html("div", html("h1", title), html("p.muted", subtitle)),
    html("div.controls", controls),
  );

export const panel = ({ title, note, controls, wide }, ...content) =>
  html(
    wide ? "section.panel.wide" : "section.panel",
    { "aria-label": title },
    html("header", html("div", html("h2", title), note && html("p.muted", note)), controls),
    content,
  );

/** An element whose `load(task)` shows what the latest task gives, or why it failed. */
export function region(...initial) {
  const element = html("div.region", initial);
  let latest = null;

  function show(...content) {
    latest = null;
    element.ariaBusy = null;
    refill(element, content);
  }

  async function load(task) {
    const attempt = (latest = Symbol());
    element.ariaBusy = "true";
    if (!element.hasChildNodes()) fill(element, loading());
    try {
      const content = await task();
      if (latest === attempt) show(content);
    } catch (error) {
      if (latest === attempt && error.name !== "AbortError") show(failure(error, () => load(task)));
    }
  }

  return Object.assign(element, { show, load });
}

/** Loads several regions from one `read`. Each view is `[region, draw]`. */
export function loadTogether(read, ...views) {
  let reading = null;
  const shared = () =>
    (reading ??= read().catch((error) => {
      reading = null;
      throw error;
    }));
  for (const [place, draw] of views) place.load(async () => draw(await shared()));
}

/** Each is `[label, value, remark]`. */
export const figures = (...items) =>
  html(
    "dl.figures",
    items
      .filter(Boolean)
      .map(([label, value, remark]) =>
        html("div", html("dt", label), html("dd.value", value), html("dd.muted", remark)),
      ),
  );

/** Each is `[label, value]`; one without a value is left out. */
export const facts = (...items) =>
  html(
    "dl.facts",
    items
      .filter(([, value]) => value)
      .map(([label, value]) => [html("dt", label), html("dd", value)]),
  );
