"""A `calibrated` walk."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.base import HALF_LIFE, base_means, walk_base
from treecast.core.distributions.decay import decayed_mean
from treecast.core.distributions.prediction import Prediction
from treecast.core.distributions.scoring import central_probabilities
from treecast.core.forecasting.calibrated.leaders import filter_leaders
from treecast.core.forecasting.calibrated.levels import level_means
from treecast.core.forecasting.calibrated.outlook import CalibratedOutlook, Fit
from treecast.core.forecasting.calibrated.scale import scales
from treecast.core.forecasting.calibrated.scores import score
from treecast.core.forecasting.calibrated.trust import trust
from treecast.core.forecasting.course import Course, Run
from treecast.core.forecasting.outcomes import outcomes


def run_calibrated(course: Course) -> Run:
    horizons = sorted({1, *course.first_origins})
    realized = {h: outcomes(course.returns, h) for h in horizons}
    excesses = {h: realized[h] - h * course.naive for h in horizons}
    for excess in excesses.values():
        excess[: course.start + course.cadence.burn_in] = np.nan
    scores = score(course.columns)
    scale = scales(course.returns - course.naive, excesses, course.cadence)
    u = {h: excesses[h] / scale[h] for h in horizons}
    tame = {h: np.clip(u[h], -8, 8) for h in horizons}
    centre = {h: base_means(tame[h], h)[0] for h in horizons}
    news = {h: tame[h] - centre[h] for h in horizons}
    leaders = filter_leaders(
        scores, course.columns.usable, course.trees, np.clip(news[1] / 1.3, -4, 4)
    )
    paths = course.paths(leaders.attachments)
    gain = {h: 1.3 * h**0.5 * trust(1.3 * h**0.5 * leaders.forecasts, news[h], h) for h in horizons}
    rest = {h: news[h] - gain[h] * leaders.forecasts for h in horizons}
    levels = level_means(scores, paths, rest)
    depth = np.maximum((paths >= 0).sum(axis=1), 1)
    shares = (np.arange(paths.shape[1]) < depth[:, None]) / depth[:, None]
    ends = np.searchsorted(course.probabilities, central_probabilities(course.coverage))
    likeliest = np.argsort(-leaders.probabilities, kind="stable")[: course.columns.usable[-1].sum()]
    predictions, fits = {}, []
    for h in horizons:
        course.progress(horizons.index(h) / len(horizons))
        means, observations = levels[h]
        raw = (shares * means).sum(axis=1)
        believed = trust(raw, rest[h], h)
        led = gain[h] * leaders.forecasts
        tilt = led + believed * raw
        estimate = h * course.naive + scale[h] * tilt
        level_estimate = (h * course.naive + scale[h] * led)[:, None] + (scale[h] * believed)[
            :, None
        ] * means
        left = u[h] - tilt
        mean = base_means(tame[h] - tilt, h)[0]
        quantiles, ranks, cumulative = walk_base(left, h, course.probabilities, left + mean)
        offsets: Floats = scale[h][:, None] * (quantiles - mean[:, None])
        usual = np.sqrt(
            decayed_mean((gain[h][-1] * leaders.forecasts + believed[-1] * raw) ** 2, HALF_LIFE)[-1]
        )
        fits.append(
            Fit(
                cumulative,
                float(mean[-1]),
                float(scale[h][-1]),
                float(estimate[-1]),
                level_estimate[-1, : depth[-1]].copy(),
                observations[: depth[-1]].copy(),
                scale[h][-1] * gain[h][-1] * leaders.contributions[likeliest],
                float(scale[h][-1] * usual),
            )
        )
        if h in course.first_origins:
            rows = slice(course.first_origins[h], None)
            predictions[h] = Prediction(
                estimate[rows],
                (estimate[:, None] + offsets)[rows],
                ranks[rows],
                level_estimate[rows],
                (level_estimate + offsets[:, ends[:1]])[rows],
                (level_estimate + offsets[:, ends[1:]])[rows],
            )
    names = [course.columns.names[at] for at in likeliest]
    return Run(
        paths,
        predictions,
        CalibratedOutlook(horizons, fits, names, leaders.probabilities[likeliest].tolist()),
    )
