// Reads a chart's values off it, by pointer or with the arrow keys.

import { fill, html } from "../dom.js";
import { rule } from "./marks.js";

const GAP = 12;

/**
 * `positions` are the x values that can be read, `read(index)` gives `[title, ...[label, value]]`,
 * and `pick(index)`, if given, answers a click or Enter. Returns the tooltip.
 */
export function addCursor(drawing, { positions, read, pick }, { toX, top, bottom, width }) {
  const hairline = rule("hairline", 0, top, 0, bottom);
  const tooltip = html("div.tooltip", { role: "status", hidden: true });
  const last = positions.length - 1;
  let index = last;

  function moveTo(wanted) {
    index = Math.min(Math.max(wanted, 0), last);
    const x = toX(positions[index]);
    const [title, ...rows] = read(index).filter(Boolean);
    fill(
      tooltip,
      html("strong", title),
      rows.map(([name, value]) => html("p", html("span.muted", name), html("span", value))),
    );
    tooltip.hidden = false;
    const side = x > width / 2 ? x - GAP - tooltip.offsetWidth : x + GAP;
    tooltip.style.left = `${Math.max(0, Math.min(side, width - tooltip.offsetWidth))}px`;
    hairline.setAttribute("transform", `translate(${x})`);
    drawing.append(hairline);
  }

  function follow({ clientX }) {
    const x = clientX - drawing.getBoundingClientRect().left;
    const distance = (each) => Math.abs(toX(positions[each]) - x);
    moveTo(positions.reduce((best, _, each) => (distance(each) < distance(best) ? each : best), 0));
  }

  function press(event) {
    const step = event.shiftKey ? Math.ceil(last / 20) : 1;
    const wanted = { ArrowLeft: index - step, ArrowRight: index + step, Home: 0, End: last }[
      event.key
    ];
    if (event.key === "Enter") pick?.(index);
    if (event.key === "Escape") hide();
    if (wanted === undefined) return;
    event.preventDefault();
    moveTo(wanted);
  }

  function hide() {
    tooltip.hidden = true;
    hairline.remove();
  }

  drawing.tabIndex = 0;
  drawing.classList.toggle("pickable", Boolean(pick));
  drawing.addEventListener("pointermove", follow);
  drawing.addEventListener("pointerdown", follow);
  drawing.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hide());
  drawing.addEventListener("click", () => pick?.(index));
  drawing.addEventListener("keydown", press);
  drawing.addEventListener("focus", () => moveTo(index));
  drawing.addEventListener("blur", hide);
  return tooltip;
}
