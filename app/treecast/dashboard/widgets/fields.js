// Form controls.

import { fill, html } from "../dom.js";
import { failure } from "./states.js";

export const field = (label, control) => html("label.field", html("span", label), control);

export function checkbox(label, input) {
  input.type = "checkbox";
  return html("label.check", input, html("span", label));
}

/** Each choice is a value, or `[value, label]`. */
export const options = (choices) =>
  choices.map((choice) => {
    const [value, label] = Array.isArray(choice) ? choice : [choice, choice];
    return html("option", { value }, label);
  });

export const select = (choices, attributes = {}) => html("select", attributes, options(choices));

/** Buttons of which one is pressed. A choice is `[value, label]`. */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map(([value, text]) => {
    const onclick = ({ currentTarget }) => {
      for (const button of buttons) button.ariaPressed = String(button === currentTarget);
      choose(value);
    };
    return html(
      "button",
      { type: "button", "aria-pressed": String(value === chosen), onclick },
      text,
    );
  });
  return html("div.segments", { role: "group", "aria-label": label }, buttons);
}

/** A handler that runs `task` once at a time, and shows in `outlet` why it was refused. */
export function action(outlet, task) {
  return async (event) => {
    event.preventDefault();
    const source = event.currentTarget;
    if (source.ariaBusy) return;
    source.ariaBusy = "true";
    fill(outlet);
    try {
      await task();
    } catch (error) {
      if (error.name !== "AbortError") fill(outlet, failure(error));
    } finally {
      source.ariaBusy = null;
    }
  };
}

export const button = (label, onclick, kind = "plain") =>
  html(`button.${kind}`, { type: "button", onclick }, label);

export const filterBox = (label, oninput) =>
  html("input.filter", { type: "search", placeholder: label, "aria-label": label, oninput });

export const matches = (box, name) => name.includes(box.value.trim().toLowerCase());
