// A drawing that is made again for each width, so that its text keeps its size.

import { fill, html } from "../dom.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

export function responsive(element, draw) {
  let drawn = 0;
  new ResizeObserver(async ([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (!width || width === drawn) return;
    drawn = width;
    await document.fonts.ready;
    requestAnimationFrame(() => fill(element, draw(width)));
  }).observe(element);
  return element;
}

export function textWidth(text) {
  ruler.font = "500 12px Inter, sans-serif";
  return ruler.measureText(text).width;
}

/** Cuts out the middle, since long names tend to differ at their ends. */
export function shorten(text, width) {
  const letters = [...text];
  let short = text;
  for (let kept = letters.length >> 1; kept > 1 && textWidth(short) > width; kept--) {
    short = `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}`;
  }
  return short;
}

/** The class that colours a level. The style sheet has four. */
export const levelColour = (level) => `level-${level % 4}`;

/** Each entry is `[kind, label]`, where `kind` is the class of its mark. */
export const legend = (...entries) =>
  html(
    "ul.legend",
    entries.filter(Boolean).map(([kind, text]) => html("li", html(`span.swatch.${kind}`), text)),
  );
