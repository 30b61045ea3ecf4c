"""Score a list of raw views."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treecast.contract.alphas import ScoresRequest, Scoring, View, ViewKind
from treecast.core.alphas.scores import (
    LABELS,
    normal_scores,
    read_labels,
    standard_scores,
    up_down_scores,
)
from treecast.core.arrays import Floats
from treecast.errors import InvalidInput

_OPTIONS = {
    "tip": (),
    "buy_sell": (),
    "up_down": ("up_share", "weights"),
    "fractile": ("best", "method", "weights"),
    "rank": ("best", "method", "weights"),
    "numeric": ("best", "method", "weights"),
}


def answer_scores(request: ScoresRequest) -> dict[str, Any]:
    return {"scores": score_views(request.kind, request.values, request.weights, request)}


def score_views(
    kind: ViewKind, views: Sequence[View], weights: Sequence[float | None] | None, how: Scoring
) -> Floats:
    """NaN where there is no view."""
    given = {
        "up_share": how.up_share is not None,
        "best": how.best is not None,
        "method": how.method != "linear",
        "weights": weights is not None,
    }
    for option, is_given in given.items():
        if is_given and option not in _OPTIONS[kind]:
            raise InvalidInput.of(option, f"it does not apply to `{kind}` views; leave it out")
    if given["up_share"] and given["weights"]:
        raise InvalidInput.of(
            "weights", "they only serve to find `up_share`; give one or the other"
        )

    values = read_labels(kind, views) if kind in LABELS else _numbers(kind, views, how)
    if how.up_share is not None:
        return up_down_scores(values, how.up_share)
    if kind in ("tip", "buy_sell"):
        return values
    standardise = normal_scores if how.method == "normal" else standard_scores
    return standardise(values, _weights(weights, values))


def _numbers(kind: ViewKind, views: Sequence[View], how: Scoring) -> Floats:
    """Turned so that higher is better."""
    if how.best is None and kind != "numeric":
        raise InvalidInput.of(
            "best", f"required for `{kind}` views: is the `lowest` or the `highest` the best?"
        )
    if str in set(map(type, views)):
        word = next(view for view in views if isinstance(view, str))
        raise InvalidInput.of("values", f"a `{kind}` view is a number or null, not {word!r:.40}")
    values = np.array(views, dtype=np.float64)
    return -values if how.best == "lowest" else values


def _weights(weights: Sequence[float | None] | None, values: Floats) -> Floats:
    if weights is None:
        return np.ones(len(values))
    if len(weights) != len(values):
        raise InvalidInput.of("weights", f"there are {len(weights)} for {len(values)} values")
    given = np.array(weights, dtype=np.float64)
    if (np.isnan(given) & ~np.isnan(values)).any():
        raise InvalidInput.of("weights", "a view has none; give each one a weight, 0 if need be")
    return given
