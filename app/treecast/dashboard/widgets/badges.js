// Verdicts and staleness, in the same words and colours everywhere.

import { levelColour } from "../charts/canvas.js";
import { html } from "../dom.js";

const VERDICTS = {
  too_few: ["Too few outcomes", "neutral", "It is too early to say whether the signals help."],
  no_evidence: [
    "No evidence",
    "neutral",
    "There is no evidence that the signals improve on the naive estimate.",
  ],
  skill: ["Skill", "good", "The signals have improved on the naive estimate, out of sample."],
  negative: ["Negative", "bad", "The signals have made the estimate worse than the naive one."],
  suspicious: ["Suspicious", "warn", "This result is too good to trust as it stands."],
};

const STALE_REASONS = {
  target_late: "target is late",
  refresh_pending: "refresh pending",
  refresh_failed: "refresh failed",
  database_unreachable: "no database",
};

export const badge = (tone, label) => html(`span.badge.${tone}`, label);

export const verdictBadge = (verdict) => badge(VERDICTS[verdict][1], VERDICTS[verdict][0]);

export const verdictSentence = (verdict) => VERDICTS[verdict][2];

export const makesStale = ({ code }) => code in STALE_REASONS;

export const freshness = (stale, reason) =>
  stale
    ? [badge("stale", "Stale"), reason && html("span.muted.minor", ` ${STALE_REASONS[reason]}`)]
    : badge("good.fresh", "Fresh");

export const levelName = (level) =>
  html("span.unbroken", html(`span.swatch.${levelColour(level)}`), `Level ${level}`);

export function feedBadge({ late, count }) {
  if (!count) return badge("neutral", "Empty");
  return late ? badge("warn", "Late") : badge("good.fresh", "On time");
}
