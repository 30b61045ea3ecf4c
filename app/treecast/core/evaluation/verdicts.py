"""What a record of forecasts allows one to say, in a word and in a sentence."""

from dataclasses import dataclass

from treecast.core.evaluation.bootstrap import Correlation
from treecast.terms import Verdict

MIN_INDEPENDENT_OUTCOMES = 30
IMPLAUSIBLE_IC = 0.20
HARMFUL_R2 = -0.002
LEAST_SHARE_KEPT_WHEN_DELAYED = 1 / 3


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str


def judge(
    forecasts: int,
    horizon: int,
    found: Correlation,
    r2: float | None,
    delayed: Correlation | None = None,
) -> Judgement:
    """The verdict on `forecasts` consecutive origins. Without `r2` it is never `negative`.

    `delayed` is what was found with the signals one row later, where that check applies.
    """
    if forecasts // horizon < MIN_INDEPENDENT_OUTCOMES:
        return Judgement(
            "too_few",
            f"Only {forecasts // horizon} outcomes that do not overlap have been scored; "
            f"a verdict needs {MIN_INDEPENDENT_OUTCOMES}.",
        )
    if found.ic is None or found.interval is None:
        return Judgement("no_evidence", "The estimate never left the naive forecast.")
    lower, upper = found.interval
    stated = f"The IC is {found.ic:.3f} (from {lower:.3f} to {upper:.3f})"
    if lower > 0:
        if doubts := _doubts(found.ic, lower, delayed):
            return Judgement("suspicious", " ".join([f"{stated}.", *doubts]))
        return Judgement("skill", f"{stated}: the estimates have foretold the outcomes.")
    if upper >= 0:
        return Judgement("no_evidence", f"{stated}, which chance alone could give.")
    if r2 is not None and r2 < HARMFUL_R2:
        return Judgement("negative", f"{stated}: the naive forecast has done better.")
    return Judgement("no_evidence", f"{stated}, but the estimates kept close to the naive one.")


def _doubts(ic: float, lower: float, delayed: Correlation | None) -> list[str]:
    doubts = []
    if lower > IMPLAUSIBLE_IC:
        doubts.append(
            f"An IC above {IMPLAUSIBLE_IC:.2f} is rarely real: look for a signal that leaks "
            "the future, or for stale prices in the target."
        )
    if delayed is not None and (kept := delayed.ic or 0.0) <= ic * LEAST_SHARE_KEPT_WHEN_DELAYED:
        doubts.append(
            f"With the signals one row later the IC falls to {kept:.3f}, as when they close after "
            "the target's market does. If they do, set the model's `delay` to 1; if they are "
            "known in time, set `delay` to 0."
        )
    return doubts
