"""How large the outcome will be. Everything else is learnt in units of this scale."""

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.core.distributions.decay import HALF_LIFE, decayed_mean
from treecast.core.forecasting.cadence import Cadence
from treecast.core.forecasting.calibrated.regression import Ridge, bounded, laplace_response
from treecast.core.forecasting.calibrated.trust import trust
from treecast.core.forecasting.course import Course
from treecast.core.forecasting.target import halted

_POWER = 1.5  # of the mean that measures size: squares overreact to one crash
_FLOOR = 0.02  # of the usual size, so that a flat stretch does not take the scale to zero
_LEVERAGE = 0.2  # before any fit, a fall raises the scale by this much per unit of trend
_PATH_SHARE = 0.3
_PENALTY = 10.0
_SIGNAL_PENALTY = 15.0
_SIGNAL_DOUBT = 2.0
_LARGEST_SURPRISE = 40.0  # against recent moves


def scales(course: Course, excesses: dict[int, Floats], scores: Floats) -> dict[int, Floats]:
    """Per horizon and origin, the expected size of the outcome's excess over the naive forecast.

    Its log is linear in the target's recent sizes and trends, fitted by the Laplace loss. What the
    signals' `scores` add is learnt on one row, where outcomes are many, and each horizon takes it
    as far as its own record allows. `excesses` has horizon 1.
    """
    cadence = course.cadence
    surprises = _capped(course.returns - course.naive, course.returns != 0)
    surprises[: course.start] = surprises[halted(course.returns)] = np.nan
    start, features = _features(surprises, cadence)
    penalties = (1.0, *[_PENALTY] * (features.shape[1] - 1))
    ridge = Ridge(cadence.refit_every, penalties, _SIGNAL_PENALTY, "laplace")
    ratios = {h: _sizes(excess, surprises, h) / start for h, excess in excesses.items()}
    logs = {h: bounded(ridge.walk(features, ratios[h], h)[0]) for h in excesses}
    if scores.any():
        added = bounded(ridge.walk(np.hstack([features, scores]), ratios[1], 1)[0]) - logs[1]
        added *= scores.any(axis=1)
        for horizon, own in logs.items():
            missed = laplace_response(ratios[horizon], own) - own
            own += added * trust([added], missed, horizon, [_SIGNAL_DOUBT], prior=0.5)[0]
    return {horizon: np.sqrt(horizon) * start * np.exp(log) for horizon, log in logs.items()}


def _capped(surprises: Floats, moved: Bools) -> Floats:
    """Capped, so that one wrong price does not widen the intervals for years."""
    roots = np.where(moved, np.sqrt(np.abs(surprises)), np.nan)
    cap = _LARGEST_SURPRISE * decayed_mean(roots, 60, lag=1) ** 2
    cap[cap == 0] = np.inf
    return np.asarray(np.clip(surprises, -cap, cap))


def _features(surprises: Floats, cadence: Cadence) -> tuple[Floats, Floats]:
    """The one-row scale that serves before any fit, and the features that correct it."""
    usual = decayed_mean(np.abs(surprises), HALF_LIFE) + 1e-15
    powers = np.abs(surprises) ** _POWER
    sizes = np.array([decayed_mean(powers, life) for life in cadence.size_half_lives])
    sizes = sizes ** (1 / _POWER) + _FLOOR * usual
    trends = np.array(
        [decayed_mean(surprises, life) * np.sqrt(life / 3) for life in cadence.trend_half_lives]
    )
    trends = np.clip(trends / sizes[-2], -3, 3)
    logs = np.log(sizes / usual)
    start = usual * np.exp(logs.mean(axis=0) - _LEVERAGE * trends.mean(axis=0))
    return start, np.column_stack([np.ones(len(usual)), *logs, *trends])


def _sizes(excess: Floats, surprises: Floats, horizon: int) -> Floats:
    """What the scale learns from: the outcome's size per √row, steadied by that of its rows."""
    travelled = np.nancumsum(np.abs(surprises))
    path = (np.roll(travelled, -horizon) - travelled) / horizon  # wraps only where excess is NaN
    return np.asarray(_PATH_SHARE * path + (1 - _PATH_SHARE) * np.abs(excess) / np.sqrt(horizon))
