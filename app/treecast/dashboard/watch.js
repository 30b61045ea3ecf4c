// Keeps a view up to date by polling, while its tab is visible.

import { Problem } from "./api.js";
import { reportOutage } from "./shell/outage.js";

const LONGEST_PAUSE_MS = 30_000;
const REST_PER_WORK = 5;

/**
 * Calls `show` whenever `read` gives something new, until `signal` aborts or `until(data)` holds.
 * In an outage the last view stays, under a warning. Returns a function that polls at once.
 */
export function watch(signal, { seconds, read, show, fail, until = () => false }) {
  let shown = null;
  let wake = () => {};

  async function look() {
    try {
      const data = await read();
      if (signal.aborted) return true;
      reportOutage(null);
      const seen = JSON.stringify(data);
      if (seen !== shown) show(data);
      shown = seen;
      return until(data);
    } catch (error) {
      if (signal.aborted) return true;
      const outage = error instanceof Problem && (error.status === 0 || error.status >= 500);
      reportOutage(outage && shown ? error : null);
      if (!outage || !shown) {
        shown = null;
        fail(error);
      }
      return false;
    }
  }

  async function run() {
    while (!signal.aborted) {
      const woken = new Promise((resolve) => (wake = resolve));
      const started = performance.now();
      if (!(document.hidden && shown) && (await look())) return;
      // A slow answer means a large or busy server, which is then asked less often.
      const rest = Math.min((performance.now() - started) * REST_PER_WORK, LONGEST_PAUSE_MS);
      setTimeout(wake, Math.max(seconds * 1000, rest));
      await woken;
    }
  }

  document.addEventListener("visibilitychange", () => wake(), { signal });
  run();
  return () => wake();
}
