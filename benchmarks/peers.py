"""What a quant would try first, walked forward: entry `t` of a forecast is for row `t + 1`."""

from collections.abc import Callable

import numpy as np
from arch import arch_model
from lightgbm import Dataset, train
from sklearn.linear_model import Ridge

from treecast.core.arrays import Floats
from treecast.core.signals.panel import Panel

REFIT_EVERY = 21
FIRST_FIT = 250

# Of the few settings tried on planted worlds with seeds 0 and 1, these gave the best mean IC.
RIDGE_WINDOW, RIDGE_PENALTY = 1000, 1000.0
LIGHTGBM_WINDOW, LIGHTGBM_TREES = 1000, 50
LIGHTGBM = {
    "objective": "regression",
    "learning_rate": 0.05,
    "num_leaves": 2,
    "min_data_in_leaf": 50,
    "max_bin": 63,
    "num_threads": 1,
    "verbosity": -1,
}


def ridge_forecasts(panel: Panel) -> Floats:
    def forecast(signals: Floats, returns: Floats, ahead: Floats) -> Floats:
        mean = np.nan_to_num(signals).mean(axis=0)
        deviation = np.nan_to_num(signals).std(axis=0) + 1e-300
        past, coming = (np.nan_to_num((rows - mean) / deviation) for rows in (signals, ahead))
        return Ridge(RIDGE_PENALTY).fit(past, returns).predict(coming)

    return _rolling(panel, RIDGE_WINDOW, forecast)


def lightgbm_forecasts(panel: Panel) -> Floats:
    def forecast(signals: Floats, returns: Floats, ahead: Floats) -> Floats:
        model = train(LIGHTGBM, Dataset(signals, returns), LIGHTGBM_TREES)
        return np.asarray(model.predict(ahead, num_threads=1))

    return _rolling(panel, LIGHTGBM_WINDOW, forecast)


def garch_variances(panel: Panel) -> Floats:
    """GJR-GARCH with Student-t errors on all rows so far, each fit starting from the last."""
    percent, variances = 100 * panel.returns, np.full(len(panel.returns), np.nan)
    parameters = None
    for origin in range(FIRST_FIT, len(percent), REFIT_EVERY):
        model = arch_model(percent[: origin + REFIT_EVERY], p=1, o=1, q=1, dist="t", rescale=False)
        fit = model.fit(
            last_obs=origin + 1, starting_values=parameters, disp="off", show_warning=False
        )
        parameters = fit.params.to_numpy()
        variances[origin : origin + REFIT_EVERY] = fit.forecast(start=origin).variance.iloc[:, 0]
    return variances / 100**2


def _rolling(
    panel: Panel, window: int, forecast: Callable[[Floats, Floats, Floats], Floats]
) -> Floats:
    forecasts = np.full(len(panel.returns), np.nan)
    for origin in range(FIRST_FIT, len(forecasts), REFIT_EVERY):
        first, served = max(origin - window, 0), slice(origin, origin + REFIT_EVERY)
        forecasts[served] = forecast(
            panel.values[first:origin], panel.returns[first + 1 : origin + 1], panel.values[served]
        )
    return forecasts
