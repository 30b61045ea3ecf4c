// Chooses the past day to replay, or none for the latest forecast.

import { html } from "../../dom.js";
import { day } from "../../format.js";
import { button } from "../../widgets/fields.js";

// A date that is being typed passes through other valid dates, and each would cost a replay.
const TYPING_MS = 500;

export function datePicker(initial, target, onChoice) {
  let typing;
  const input = html("input", {
    type: "date",
    min: target.first,
    max: day(Date.now()),
    value: initial,
    onchange: () => {
      clearTimeout(typing);
      typing = setTimeout(
        () => input.isConnected && input.checkValidity() && choose(input.value),
        TYPING_MS,
      );
    },
  });
  const latest = button("Latest", () => choose(""));
  latest.ariaPressed = String(!initial);

  function choose(date) {
    clearTimeout(typing);
    input.value = date;
    latest.ariaPressed = String(!date);
    onChoice(date);
  }

  return {
    element: html("div.picker", html("label", html("span.muted", "Replay"), input), latest),
    choose,
  };
}
