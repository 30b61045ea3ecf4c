// The API key: asked for in a dialog, and kept for this tab unless the user wants more.

import { html } from "../dom.js";
import { checkbox, field } from "../widgets/fields.js";

const NAME = "treecast.key";
const needed = document.documentElement.dataset.access === "key";
const forgetButton = document.querySelector("#forget-key");
let prompt = null;

const storedKey = () => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

function forget() {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

export async function currentKey() {
  await (needed && !storedKey() ? askForKey() : prompt);
  return storedKey();
}

/** Resolves once a key is given. `refusal` is what the server said of the last one. */
export function askForKey(refusal) {
  prompt ??= new Promise((resolve) => {
    forget();
    const dialog = keyDialog(refusal, (key, remember) => {
      (remember ? localStorage : sessionStorage).setItem(NAME, key);
      forgetButton.hidden = false;
      prompt = null;
      dialog.remove();
      resolve();
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return prompt;
}

function keyDialog(refusal, accept) {
  // A header holds only printable ASCII.
  const key = html("input", {
    type: "password",
    autocomplete: "current-password",
    required: true,
    pattern: "\\s*[!-~][ -~]*",
  });
  const remember = html("input");
  const onsubmit = (event) => {
    event.preventDefault();
    accept(key.value.trim(), remember.checked);
  };
  return html(
    "dialog",
    // Nothing works without a key, so Escape does not dismiss it.
    { "aria-labelledby": "key-title", onclose: ({ target }) => target.showModal() },
    html(
      "form.stack",
      { onsubmit },
      html("h2", { id: "key-title" }, "This server needs a key"),
      html(
        "p.muted",
        "Use the one that the server printed when it first started, or TREECAST_API_KEY. ",
        "A read key can look; uploads, models and backtests need a write key.",
      ),
      refusal && html("p.banner.bad", { role: "alert" }, refusal),
      field("API key", key),
      checkbox("Remember on this device", remember),
      html("button.primary", "Continue"),
    ),
  );
}

forgetButton.hidden = !storedKey();
forgetButton.addEventListener("click", () => {
  forget();
  location.reload();
});
