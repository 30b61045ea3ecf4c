"""A `calibrated` walk: scale the outcomes, forecast what is left, and trust that by its record."""

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.base import base_means, walk_base
from treecast.core.distributions.decay import HALF_LIFE, decayed_mean
from treecast.core.distributions.prediction import Prediction
from treecast.core.distributions.scoring import central_probabilities
from treecast.core.forecasting.calibrated.drift import drift_share
from treecast.core.forecasting.calibrated.outlook import CalibratedOutlook, Fit
from treecast.core.forecasting.calibrated.scale import scales
from treecast.core.forecasting.calibrated.scores import score
from treecast.core.forecasting.calibrated.sources import Sources
from treecast.core.forecasting.calibrated.trust import trust
from treecast.core.forecasting.course import Course, Run
from treecast.core.forecasting.target import halted

# Of the path, the leaders and the regression, at one row. The filter has already weighed its own
# evidence, and the path the least. Doubt grows with the horizon, where luck comes more easily.
_DOUBTS = (100.0, 12.5, 50.0)
_LARGEST_OUTCOME = 8.0  # in scales, that a mean is learnt from


def run_calibrated(course: Course) -> Run:
    horizons = list(course.realized)
    excesses = {h: course.realized[h] - h * course.naive for h in horizons}
    for excess in excesses.values():
        excess[: course.start + course.cadence.burn_in] = excess[halted(course.returns)] = np.nan
    scores, usable = score(course.columns), course.columns.usable
    scale = scales(course, excesses, np.where(usable, scores, 0.0))
    standardised = {h: excesses[h] / scale[h] for h in horizons}
    course.progress(0.3)
    centred = {
        h: _tamed(u) - decayed_mean(_tamed(u), HALF_LIFE, h) for h, u in standardised.items()
    }
    sources = Sources.of(course, scores, centred)
    course.progress(0.8)

    probabilities = sources.leaders.probabilities
    leaders = np.argsort(-probabilities.round(9), kind="stable")[: usable[-1].sum()]
    predictions, fits = {}, []
    for h in horizons:
        predictions[h], fit = _predict(
            course, h, scale[h], standardised[h], centred[h], sources, leaders
        )
        fits.append(fit)
    names = [course.columns.names[at] for at in leaders]
    outlook = CalibratedOutlook(horizons, fits, names, probabilities[leaders].tolist())
    return Run(sources.paths, predictions, outlook)


def _predict(
    course: Course,
    horizon: int,
    scale: Floats,
    standardised: Floats,
    centred: Floats,
    sources: Sources,
    leaders: Ints,
) -> tuple[Prediction, Fit]:
    raws, doubts = sources.raws(horizon), [doubt * horizon**0.5 for doubt in _DOUBTS]
    trusts = trust(raws, centred, horizon, doubts)
    tilt = (trusts * raws).sum(axis=0)

    # The base is of what the tilt leaves unexplained. Its mean is mostly luck, so the estimate
    # gets only the part of it that is a true drift.
    rest = _tamed(standardised) - tilt
    mean = base_means(rest, horizon)
    drift = mean * drift_share(rest, horizon, course.cadence.rows_per_year)
    estimate = horizon * course.naive + scale * (tilt + drift)
    ranked = mean + (course.realized[horizon] - estimate) / scale
    quantiles, ranks, cumulative = walk_base(
        standardised - tilt, horizon, course.probabilities, ranked
    )
    offsets = scale[:, None] * (quantiles - mean[:, None])

    # The levels lie around the estimate as far apart as the path's own record warrants.
    level_means, observations = sources.levels[horizon]
    apart = scale * trust(raws[:1], centred, horizon, doubts[:1])[0]
    levels = estimate[:, None] + apart[:, None] * (level_means - raws[0][:, None])

    depth = sources.depths[-1]
    usual = decayed_mean((trusts[:, -1] @ raws + drift[-1]) ** 2, HALF_LIFE)[-1] ** 0.5
    fit = Fit(
        cumulative=cumulative,
        mean=float(mean[-1]),
        scale=float(scale[-1]),
        estimate=float(estimate[-1]),
        level_estimates=levels[-1, :depth].copy(),
        observations=observations[:depth].copy(),
        contributions=scale[-1] * sources.contributions(horizon, trusts[:, -1])[leaders],
        usual_alpha=float(scale[-1] * usual),
    )
    lower, upper = np.searchsorted(course.probabilities, central_probabilities(course.coverage))
    rows = slice(course.first_origins.get(horizon, 0), None)
    estimate, levels, offsets = estimate[rows], levels[rows], offsets[rows]
    prediction = Prediction(
        estimate=estimate,
        quantiles=estimate[:, None] + offsets,
        rank=ranks[rows],
        level_estimate=levels,
        level_lower=levels + offsets[:, [lower]],
        level_upper=levels + offsets[:, [upper]],
    )
    return prediction, fit


def _tamed(standardised: Floats) -> Floats:
    return np.clip(standardised, -_LARGEST_OUTCOME, _LARGEST_OUTCOME)
