"""The baseline that a risk desk would use: GJR-GARCH(1,1) with Student-t errors."""

from collections.abc import Callable, Sequence

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.evaluation.scores import Scores, scored_probabilities
from treecast.core.forecasting.outcomes import outcomes

REFIT_EVERY = 250
FIRST_FIT = 20
WINDOW = 12_600  # fifty years of days: beyond it, the cost would grow with the square


def garch_scores(
    returns: Floats,
    horizons: Sequence[int],
    coverage: float,
    origins: range,
    progress: Callable[[float], None],
) -> dict[int, Scores]:
    """Fitted to the last `WINDOW` rows, whenever they have doubled or grown by `REFIT_EVERY`.

    Only the fits that serve `origins` are made, and one that fails forecasts nothing.
    """
    probabilities = scored_probabilities(coverage)
    quantiles = np.full((len(horizons), len(returns), len(probabilities)), np.nan)
    known = FIRST_FIT
    while known <= origins.stop:
        following = min(2 * known, (known // REFIT_EVERY + 1) * REFIT_EVERY)
        served = range(known - 1, min(following - 1, len(returns)))
        first = max(known - WINDOW, 0)
        if served.stop > origins.start and returns[first:known].std() > 0:
            seen = returns[first : served.stop]
            forecasts = _forecast(seen, known - first, horizons, probabilities)
            quantiles[:, served.start : served.stop] = forecasts
        progress(known / origins.stop)
        known = following
    return {
        horizon: Scores.of_quantiles(forecasts, outcomes(returns, horizon))
        for horizon, forecasts in zip(horizons, quantiles, strict=True)
    }


def _forecast(
    returns: Floats, known: int, horizons: Sequence[int], probabilities: Floats
) -> Floats:
    """(horizons, origins, probabilities), for each origin from the last of the `known` rows.

    An outcome has the errors' shape, with the sums of its rows' means and variances.
    """
    from arch import arch_model

    scale = returns[:known].std()
    model = arch_model(returns / scale, p=1, o=1, q=1, dist="t", rescale=False)
    with np.errstate(all="ignore"):
        fit = model.fit(last_obs=known, disp="off", show_warning=False)
        ahead = fit.forecast(horizon=max(horizons), start=known - 1)
    if fit.convergence_flag:
        return np.array(np.nan)
    last_rows = np.array(horizons) - 1
    means, variances = (
        np.cumsum(np.asarray(moments), axis=1).T[last_rows, :, None]
        for moments in (ahead.mean, ahead.variance)
    )
    shape = model.distribution.ppf(probabilities, np.array([fit.params["nu"]]))
    quantiles: Floats = scale * (means + np.sqrt(variances) * shape)
    return quantiles
