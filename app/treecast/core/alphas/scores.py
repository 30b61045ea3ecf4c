"""From raw views to scores. NaN stands for no view, in and out."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.errors import InvalidInput

LABELS: dict[str, dict[str, float]] = {
    "tip": {"very_positive": 2, "positive": 1, "negative": -1, "very_negative": -2},
    "buy_sell": {"buy": 1, "hold": 0, "sell": -1},
    "up_down": {"up": 1, "down": -1},
}


def read_labels(kind: str, labels: Sequence[object]) -> Floats:
    """What `LABELS` gives for each view, whatever its case. None is no view."""
    known = LABELS[kind]
    numbers: dict[object, float] = {None: np.nan}
    for label in dict.fromkeys(labels):
        if label is not None:
            word = "_".join(str(label).lower().split())
            if word not in known:
                raise InvalidInput.of(
                    "values", f"{label!r:.40} is no `{kind}` view; give {', '.join(known)}"
                )
            numbers[label] = known[word]
    return np.array([numbers[label] for label in labels], dtype=np.float64)


def up_down_scores(calls: Floats, up_share: float) -> Floats:
    """Calls of +1 and -1, standardised for a forecaster who says up `up_share` of the time."""
    up, down = np.sqrt(up_share), np.sqrt(1 - up_share)
    sizes: Floats = np.where(calls > 0, down / up, up / down)
    return calls * sizes


def standard_scores(values: Floats, weights: Floats) -> Floats:
    """Less the weighted mean, over the weighted deviation of the population."""
    viewed, shares = _counted(values, weights)
    # By a power of two, which is exact, so that no square overflows or vanishes.
    _, exponent = np.frexp(np.abs(values[viewed]).max())
    with np.errstate(all="ignore"):
        scaled = np.ldexp(values, -exponent)
        centred = scaled - scaled[viewed][0]
        centred -= shares @ centred[viewed]
        scores: Floats = centred / np.sqrt(shares @ centred[viewed] ** 2)
    if not np.isfinite(scores[~np.isnan(values)]).all():
        raise InvalidInput.of("weights", "they are too uneven to give every view a score")
    return scores


def normal_scores(values: Floats, weights: Floats) -> Floats:
    """The normal quantile at the middle of each value's share of the weight, standardised.

    Equal values so get one score, and only the order of the values matters.
    """
    viewed, shares = _counted(values, weights)
    distinct, group = np.unique(values[viewed], return_inverse=True)
    mass = np.bincount(group, shares)
    middles = np.clip(mass.cumsum() - mass / 2, 1e-15, 1 - 1e-15)
    quantiles = list(map(NormalDist().inv_cdf, middles.tolist()))
    # A view without weight takes the score of where it falls among the others.
    return standard_scores(np.interp(values, distinct, quantiles), weights)


def _counted(values: Floats, weights: Floats) -> tuple[Bools, Floats]:
    """The views that have weight, and their shares of it."""
    if np.isnan(values).all():
        raise InvalidInput.of("values", "there is no view to score")
    viewed = ~np.isnan(values) & (weights > 0)
    if not viewed.any():
        raise InvalidInput.of("weights", "every view has a weight of zero")
    if values[viewed].min() == values[viewed].max():
        raise InvalidInput.of(
            "values",
            "all views that count are equal, so none stands out from their mean. "
            "Give views that differ (for up and down calls, `up_share` will do)",
        )
    shares = weights[viewed] / weights[viewed].max()
    return viewed, shares / shares.sum()
