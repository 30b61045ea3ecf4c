"""Apply the basic forecasting formula to given covariances."""

from typing import Any

import numpy as np

from treecast.contract.alphas import GeneralRequest
from treecast.core.alphas.general import refine
from treecast.core.alphas.matrices import shaped
from treecast.errors import InvalidInput


def answer_general(request: GeneralRequest) -> dict[str, Any]:
    assets, forecasts = len(request.cross_covariance), len(request.forecasts)
    if len(request.expected_forecasts) != forecasts:
        raise InvalidInput.of(
            "expected_forecasts", f"its length must be {forecasts}, as `forecasts`"
        )
    among_forecasts = shaped(
        "forecast_covariance",
        request.forecast_covariance,
        (forecasts, forecasts),
        "a row and a column per forecast",
    )
    cross = shaped(
        "cross_covariance",
        request.cross_covariance,
        (assets, forecasts),
        "a row per asset and a column per forecast",
    )
    among_returns = None
    if request.return_covariance is not None:
        among_returns = shaped(
            "return_covariance",
            request.return_covariance,
            (assets, assets),
            "a row and a column per asset, which is a row of `cross_covariance`",
        )
    surprises = np.subtract(request.forecasts, request.expected_forecasts)
    return vars(refine(surprises, among_forecasts, cross, among_returns))
