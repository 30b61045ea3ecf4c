// A forecast's main figures, under whatever must be known before trusting them.

import { html } from "../../dom.js";
import { change, instant, percent, periods, range, share, text } from "../../format.js";
import { freshness, makesStale, verdictBadge, verdictSentence } from "../../widgets/badges.js";
import { figures } from "../../widgets/panel.js";
import { banner, notices } from "../../widgets/states.js";

export function headline(forecast, target, as_of) {
  const { alpha, skill, warnings } = forecast;
  const others = warnings.filter((warning) => !makesStale(warning));
  const quote = (value) => html("span.quote", value);
  const remarks = html(
    "details.remarks",
    html("summary", `Warnings (${others.length})`),
    notices(others),
  );
  remarks.open = others.length <= 2;
  return html(
    forecast.stale ? "div.stack.is-stale" : "div.stack",
    as_of &&
      banner(
        "info",
        `Replay of ${as_of}`,
        "What today's definition would have said, on the data known that day.",
      ),
    forecast.stale &&
      html(
        "div",
        { role: "alert" },
        banner(
          "stale",
          "Stale: do not act on this forecast",
          warnings.filter(makesStale).map(({ message }) => html("p", message)),
        ),
      ),
    html(
      "section.headline",
      { "aria-label": "Forecast" },
      figures(
        [
          `Estimate, ${periods(forecast.horizon, target.frequency)}`,
          quote(change(forecast.estimate)),
          `Naive ${change(alpha.naive)}, alpha ${change(alpha.value)}`,
        ],
        ["90% interval", quote(range(forecast.interval)), `Past coverage ${share(skill.coverage)}`],
        [
          "Chance up",
          quote(share(forecast.probability_up)),
          `Volatility ${percent(alpha.volatility)}`,
        ],
        [
          "Origin",
          forecast.origin,
          as_of && !forecast.stale
            ? "Replayed"
            : [freshness(forecast.stale), !as_of && ` Made ${instant(forecast.as_of)}`],
        ],
        [
          "Led by",
          text(forecast.attachment),
          forecast.attachment ? "Where the target is attached" : "No usable signal",
        ],
      ),
      html(
        "p.verdict",
        verdictBadge(skill.verdict),
        html("span", verdictSentence(skill.verdict), " ", html("span.muted", skill.reason)),
      ),
    ),
    others.length > 0 && remarks,
  );
}
